//! The links as configured, and how a finding compares with them.

mod compare;
mod error;
mod json;
mod table;
mod verdict;

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub use error::ExpectError;
pub use verdict::{ComparedLink, ComparedSegment, Comparison, Doubt, LinkVerdict};

/// The longest file of links that is read, in bytes.
const LONGEST: u64 = 256 << 20;

/// Each link's gain per second, if it was given, by follower and agent followed.
type Links = BTreeMap<(String, String), Option<f64>>;

/// The links that a team was configured with, for [`Analyzer::expect`](crate::Analyzer::expect).
///
/// ```
/// use swarmscope::{Analyzer, Expected, Scenario};
///
/// let run = Scenario::named("pentagram").unwrap().simulate(0)?;
/// let backwards = Expected::read("follower,follows\nr0,r1".as_bytes())?;
/// let analysis = Analyzer::default().expect(backwards).analyze(&run.trajectory)?;
/// assert!(analysis.expect.unwrap().contradicted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Expected {
    /// In order of time, and never empty. The first holds from any earlier time, and the last on.
    graphs: Vec<Graph>,
    /// The agents that are known to leave their links, and from when.
    deserters: HashMap<String, f64>,
}

#[derive(Debug, Clone, PartialEq)]
struct Graph {
    start: f64,
    end: f64,
    links: Links,
}

impl Expected {
    /// Links that hold throughout, each as the follower, the agent followed and perhaps its gain
    /// per second. A gain of 0 is no link.
    ///
    /// # Errors
    /// For an empty name, an agent that follows itself, a gain that is negative or not finite, or
    /// a link given twice with different gains.
    pub fn links<'a>(
        links: impl IntoIterator<Item = (&'a str, &'a str, Option<f64>)>,
    ) -> Result<Self, ExpectError> {
        gathered(links).map(Self::throughout)
    }

    /// Reads a truth file, an earlier JSON answer, or a table with the header `follower,follows`
    /// and perhaps `weight`.
    ///
    /// # Errors
    /// If the input is none of these or is above 256 MiB, and those of [`links`](Self::links).
    pub fn read(input: impl Read) -> Result<Self, ExpectError> {
        let mut text = Vec::new();
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
        (decoded.take(LONGEST + 1).read_to_end(&mut text))
            .map_err(|cause| ExpectError::Unreadable(cause.to_string()))?;
        if text.len() as u64 > LONGEST {
            return Err(ExpectError::TooLong);
        }
        match text.trim_ascii_start().first() {
            Some(b'{') => json::read(&text),
            _ => table::read(&text).map(Self::throughout),
        }
    }

    fn throughout(links: Links) -> Self {
        let (start, end) = (f64::NEG_INFINITY, f64::INFINITY);
        Self {
            graphs: vec![Graph { start, end, links }],
            deserters: HashMap::new(),
        }
    }
}

fn gathered<'a>(
    given: impl IntoIterator<Item = (&'a str, &'a str, Option<f64>)>,
) -> Result<Links, ExpectError> {
    let mut links = Links::new();
    for (follower, follows, weight) in given {
        add(&mut links, follower, follows, weight)?;
    }
    Ok(links)
}

fn add(
    links: &mut Links,
    follower: &str,
    follows: &str,
    weight: Option<f64>,
) -> Result<(), ExpectError> {
    let key = (follower.to_owned(), follows.to_owned());
    let fault = if follower.is_empty() || follows.is_empty() {
        "lacks a name"
    } else if weight.is_some_and(|weight| !(weight.is_finite() && weight >= 0.0)) {
        "needs a weight of 0 or more, in gain per second"
    } else if links.get(&key).is_some_and(|known| *known != weight) {
        "is given twice with different weights: keep one"
    } else if weight == Some(0.0) {
        return Ok(());
    } else if follower == follows {
        "joins an agent to itself: remove it"
    } else {
        links.insert(key, weight);
        return Ok(());
    };
    let (follower, follows) = key;
    Err(ExpectError::Link {
        follower,
        follows,
        fault,
    })
}
