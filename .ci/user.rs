//! A new user's first program: it simulates, infers, detects and scores through one dependency.

use swarmscope::formation_sim::Attack;
use swarmscope::malicious_detect::Detector;
use swarmscope::metrics::{Confusion, edge_f1};
use swarmscope::{Formation, topo_infer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let team = Formation::ring(8, 3.0).noise(0.05);
    let run = team.attack(3, 200, Attack::Freeze).simulate(400, 1)?;
    let found = topo_infer::infer(run.observed())?;
    let verdicts = Detector::default().leaders([0]).assess(&found)?;

    let f1 = edge_f1(run.topology(), found.topology())?;
    let accused = Vec::from_iter(verdicts.iter().map(|verdict| verdict.suspect));
    let accuracy = Confusion::new(&run.malicious(), &accused, true)?.accuracy();
    println!("edge F1 {f1:.2}, accuracy {accuracy:.2?}");
    assert!(f1 > 0.9 && accuracy == Some(1.0));
    Ok(())
}
