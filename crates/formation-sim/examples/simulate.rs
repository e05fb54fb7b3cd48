//! Simulates a team with a switch and an attacker, and prints the truth behind the recording.

use formation_sim::{Attack, Change, Error, Formation};

fn main() -> Result<(), Error> {
    let run = Formation::ring(6, 3.0)
        .noise(0.05)
        .switch(150, Change::FlipLink)
        .attack(3, 300, Attack::Freeze)
        .simulate(400, 7)?;

    let seen = run.observed();
    println!("{} samples of {} agents", seen.samples(), seen.agents());
    for segment in run.segments() {
        println!("From {:.0} s:", segment.start);
        for edge in segment.topology.edges() {
            println!("  {} follows {}", edge.follower, edge.follows);
        }
    }
    for attacker in run.attackers() {
        println!("{} attacks from {:.0} s", attacker.agent, attacker.since);
    }
    Ok(())
}
