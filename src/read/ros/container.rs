//! The schemas, channels and messages of an MCAP file, in the order of writing.
//!
//! Chunks are unpacked here, since the mcap crate's own decompressors need a C compiler.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};

use mcap::records::{ChunkHeader, Record, op};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{McapError, parse_record};
use ruzstd::decoding::StreamingDecoder;

use crate::read::ReadCause;
use crate::read::files::ZSTD;

/// The largest record or chunk, in bytes; recorders write chunks of about one MiB.
const MAX_RECORD: usize = 256 << 20;

pub(super) fn damaged(cause: impl Display) -> ReadCause {
    // The first line says what is wrong; a parser's backtrace may follow it.
    ReadCause::Mcap(
        cause
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .replace(char::is_control, " "),
    )
}

/// Visits every record that matters, and says whether the file is whole.
pub(super) fn read(
    input: &mut dyn Read,
    mut visit: impl FnMut(Record) -> Result<(), ReadCause>,
) -> Result<bool, ReadCause> {
    let mut input = BufReader::with_capacity(1 << 18, input);
    let mut input: Box<dyn BufRead> = if input.fill_buf().map_err(ReadCause::Io)?.starts_with(ZSTD)
    {
        Box::new(BufReader::new(
            StreamingDecoder::new(input).map_err(damaged)?,
        ))
    } else {
        Box::new(input)
    };
    let mut unpacked = Vec::new();
    records(&mut input, false, |record| {
        let Record::Chunk { header, data } = record else {
            return visit(record);
        };
        unpack(&header, &data, &mut unpacked)?;
        let is_whole = records(&mut &unpacked[..], true, &mut visit)?;
        is_whole
            .then_some(())
            .ok_or_else(|| damaged("a chunk ends within a record"))
    })
}

/// The bytes of a message, which the recorder may have compressed.
pub(super) fn unpacked_message(data: &[u8]) -> Result<Cow<'_, [u8]>, ReadCause> {
    /// Room for the transforms of the most agents allowed, many times over.
    const MAX_MESSAGE: u64 = 16 << 20;
    if !data.starts_with(ZSTD) {
        return Ok(data.into());
    }
    let mut message = Vec::new();
    let frame = StreamingDecoder::new(data).map_err(damaged)?;
    frame
        .take(MAX_MESSAGE)
        .read_to_end(&mut message)
        .map_err(damaged)?;
    Ok(message.into())
}

fn records(
    input: &mut dyn BufRead,
    in_chunk: bool,
    mut visit: impl FnMut(Record) -> Result<(), ReadCause>,
) -> Result<bool, ReadCause> {
    let options = LinearReaderOptions::default()
        .with_emit_chunks(true)
        .with_skip_start_magic(in_chunk)
        .with_skip_end_magic(in_chunk)
        .with_record_length_limit(MAX_RECORD);
    let mut reader = LinearReader::new_with_options(options);
    while let Some(event) = reader.next_event() {
        match event {
            // Room is made for the bytes that are there, not for those that a length promises.
            Ok(LinearReadEvent::ReadRequest(wanted)) => {
                let bytes = input.fill_buf().map_err(ReadCause::Io)?;
                let count = bytes.len().min(wanted);
                reader.insert(count).copy_from_slice(&bytes[..count]);
                reader.notify_read(count);
                input.consume(count);
            }
            Ok(LinearReadEvent::Record { opcode, data }) => match opcode {
                op::SCHEMA | op::CHANNEL | op::MESSAGE | op::CHUNK => {
                    visit(parse_record(opcode, data).map_err(damaged)?)?;
                }
                // Only indexes follow.
                op::DATA_END => break,
                _ => {}
            },
            Err(McapError::UnexpectedEof) => return Ok(false),
            Err(error) => return Err(damaged(error)),
        }
    }
    Ok(true)
}

fn unpack(header: &ChunkHeader, mut data: &[u8], unpacked: &mut Vec<u8>) -> Result<(), ReadCause> {
    let size = header.uncompressed_size;
    if size > MAX_RECORD as u64 {
        return Err(damaged("a chunk is larger than 256 MiB"));
    }
    unpacked.clear();
    // A chunk may hold several compressed frames.
    while (unpacked.len() as u64) < size {
        let (room, unread) = (size - unpacked.len() as u64, data.len());
        let mut append = |frame: &mut dyn Read| frame.take(room).read_to_end(unpacked);
        match &header.compression[..] {
            "" => append(&mut data),
            "lz4" => append(&mut lz4_flex::frame::FrameDecoder::new(&mut data)),
            "zstd" => StreamingDecoder::new(&mut data)
                .map_err(io::Error::other)
                .and_then(|mut frame| append(&mut frame)),
            other => {
                return Err(damaged(format_args!(
                    "its compression is {other:?}, not zstd or lz4"
                )));
            }
        }
        .map_err(damaged)?;
        if data.len() == unread {
            return Err(damaged("a chunk is shorter than it says"));
        }
    }
    let is_intact =
        header.uncompressed_crc == 0 || header.uncompressed_crc == crc32fast::hash(unpacked);
    is_intact
        .then_some(())
        .ok_or_else(|| damaged("a chunk fails its checksum"))
}
