//! The model file. Format 1 is, in order:
//!
//! 1. the line `swarmscope-model 1`;
//! 2. one line of JSON, the [`Header`];
//! 3. the weights that it lists, each as little-endian `f32` in row-major order;
//! 4. the CRC-32 of all that, little-endian.
//!
//! Unknown fields of the header are ignored, and an unknown architecture is refused by name. Any
//! other change to what a file means needs a new format number.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ndarray::ArrayD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Architecture, Encoding, Model, ModelCard, Weights};
use crate::error::Error;
use crate::replace_file;

const MAGIC: &str = "swarmscope-model ";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    card: ModelCard,
    scaling: Encoding,
    weights: Vec<(String, Vec<usize>)>,
}

impl Model {
    /// Writes the model as one file. A file already there is replaced whole, or not at all.
    ///
    /// # Errors
    /// [`Error::ModelFile`] if it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        replace_file(path, |file| file.write_all(&self.to_bytes()))
            .map_err(|cause| file_error("write", path, &cause))
    }

    /// Reads a file that [`save`](Self::save) wrote, in this version or any before it.
    ///
    /// # Errors
    /// [`Error::ModelFile`] if it cannot be read, and those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = || -> io::Result<_> {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            // A foreign file may be huge, and its first bytes are enough to refuse it.
            (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == MAGIC.as_bytes() {
                file.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        Self::from_bytes(&read().map_err(|cause| file_error("read", path, &cause))?)
    }

    /// The contents of the file that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let shapes = self.weights.iter();
        let header = Header {
            card: self.card.clone(),
            scaling: self.encoding.clone(),
            weights: Vec::from_iter(shapes.map(|(name, w)| (name.clone(), w.shape().to_vec()))),
        };
        let header = serde_json::to_string(&header).expect("the header holds no map");
        let mut bytes = format!("{MAGIC}{FORMAT}\n{header}\n").into_bytes();
        let values = self.weights.values().flatten();
        bytes.extend(values.flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the contents of a model file.
    ///
    /// # Errors
    /// - [`Error::NotAModel`], [`Error::ModelFormat`] or [`Error::DamagedModel`].
    /// - [`Error::UnknownArchitecture`] for one that a later version added.
    /// - [`Error::NeedsNeural`] for a network, in a build without them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let rest = (bytes.strip_prefix(MAGIC.as_bytes())).ok_or(Error::NotAModel)?;
        let mut parts = rest.splitn(3, |&byte| byte == b'\n');
        let mut part = || parts.next().ok_or_else(|| Error::damaged("it ends early"));
        let format = String::from_utf8_lossy(part()?).parse();
        match format.map_err(|_| Error::damaged("it has no format number"))? {
            FORMAT => {}
            other => return Err(Error::ModelFormat(other)),
        }
        let (header, data) = (part()?, part()?);
        let intact = |(_, sum): &(&[u8], &[u8; 4])| {
            crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == **sum
        };
        let data = data.split_last_chunk().filter(intact);
        let (data, _) = data.ok_or_else(|| Error::damaged("its checksum is wrong"))?;

        let header: Value = serde_json::from_slice(header).map_err(Error::damaged)?;
        if let Some(name) = header["card"]["architecture"].as_str() {
            name.parse::<Architecture>()?;
        }
        let header: Header = serde_json::from_value(header).map_err(Error::damaged)?;
        let (architecture, card) = (header.card.architecture, header.card);
        let features = match &header.scaling {
            Encoding::MinMax(pipeline) => Some(pipeline.chosen()),
            Encoding::Logarithmic { .. } => None,
        };
        let chosen = features.is_some_and(|features| !features.is_empty());
        if features != card.features || chosen != architecture.is_chongs() {
            return Err(Error::damaged("the scaling does not fit the architecture"));
        }
        if !architecture.is_available() {
            return Err(Error::NeedsNeural(architecture));
        }
        Ok(Self {
            card,
            encoding: header.scaling,
            weights: unpack(header.weights, data)?,
        })
    }
}

fn unpack(shapes: Vec<(String, Vec<usize>)>, data: &[u8]) -> Result<Weights, Error> {
    let (values, stray) = data.as_chunks();
    let mut values = values.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let mut weights = Weights::new();
    for (name, shape) in shapes {
        let count = shape.iter().copied().fold(1, usize::saturating_mul);
        let array = ArrayD::from_shape_vec(shape, values.by_ref().take(count).collect());
        weights.insert(name, array.map_err(Error::damaged)?);
    }
    if values.next().is_some() || !stray.is_empty() {
        return Err(Error::damaged("it holds more weights than it lists"));
    }
    Ok(weights)
}

fn file_error(action: &'static str, path: &Path, cause: &io::Error) -> Error {
    Error::ModelFile {
        action,
        path: path.to_owned(),
        kind: cause.kind(),
        reason: cause.to_string(),
    }
}
