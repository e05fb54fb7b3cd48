//! Names the agent that leaves its formation, with no training.

use formation_sim::{Attack, Formation};
use malicious_detect::Detector;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let team = Formation::ring(8, 3.0).noise(0.05);
    let run = team.attack(3, 200, Attack::Freeze).simulate(400, 1)?;
    let found = topo_infer::infer(run.observed())?;
    let verdicts = Detector::default().leaders([0]).assess(&found)?;

    let names = run.observed().names();
    for (name, verdict) in names.iter().zip(verdicts) {
        println!("{name}: {}", verdict.role);
        if let (Some(since), Some(reason)) = (verdict.since, verdict.reason) {
            println!("  from {since:.1} s it {}", reason.describe(names));
        }
    }
    Ok(())
}
