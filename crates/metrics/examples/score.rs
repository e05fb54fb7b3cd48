//! Scores an inferred graph and a detector's suspicions against the truth.

use metrics::{Confusion, Edge, Topology};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let truth = Topology::from_edges(4, [Edge::new(1, 0), Edge::new(2, 1), Edge::new(3, 2)])?;
    let found = Topology::from_edges(4, [Edge::new(1, 0), Edge::new(2, 1), Edge::new(3, 1)])?;
    println!("EAA {:.2}", metrics::eaa(&truth, &found)?);
    println!("edge F1 {:.2}", metrics::edge_f1(&truth, &found)?);

    let malicious = [false, true, false, true];
    let suspicions = [0.1, 0.9, 0.6, 0.55];
    let accused = suspicions.map(|suspicion| suspicion > 0.5);
    let counts = Confusion::new(&malicious, &accused, true)?;
    println!("balanced accuracy {:.2?}", counts.balanced_accuracy());
    let area = metrics::average_precision(&malicious, &suspicions, true)?;
    println!("average precision {area:.2?}");
    Ok(())
}
