//! Analyses the recording that is named on the command line, or else a simulated one.

use swarmscope::Scenario;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let trajectory = match std::env::args_os().nth(1) {
        Some(path) => swarmscope::read(path)?.trajectory,
        None => Scenario::DEMO.simulate(0)?.trajectory,
    };
    let analysis = swarmscope::analyze(&trajectory)?;

    for segment in &analysis.segments {
        println!("From {:.1} s:", segment.start);
        for edge in &segment.edges {
            println!("  {} follows {}", edge.follower, edge.follows);
        }
    }
    for agent in analysis.agents.iter().filter(|agent| agent.suspect) {
        let reason = agent.reason.as_deref().unwrap_or("is a suspect");
        println!("{} {reason}", agent.name);
    }
    Ok(())
}
