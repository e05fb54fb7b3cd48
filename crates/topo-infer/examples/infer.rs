//! Finds the graphs of a team whose links change half-way, and scores each against the truth.

use formation_sim::{Change, Formation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let team = Formation::pentagram().noise(0.05);
    let run = team.switch(200, Change::Redraw).simulate(400, 1)?;
    let found = topo_infer::infer(run.observed())?;

    println!("The law is {}.", found.law());
    for segment in found.segments() {
        println!("From {:.1} s:", segment.start);
        for edge in segment.topology.edges() {
            let (follower, follows) = (edge.follower, edge.follows);
            let probability = segment.probabilities[[follower, follows]];
            println!("  {follower} follows {follows}, with probability {probability:.2}");
        }
        let middle = segment.start.midpoint(segment.end);
        if let Some(truth) = run.segments().iter().find(|truth| middle <= truth.end) {
            let f1 = metrics::edge_f1(&truth.topology, &segment.topology)?;
            println!("  edge F1 {f1:.2}");
        }
    }
    Ok(())
}
