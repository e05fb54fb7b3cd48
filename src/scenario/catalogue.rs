//! The scenarios. Lengths are metres, and a step is 0.2 s, except in `chong`.

use formation_sim::{Attack, Change, Chong, Formation, LeaderPath};

use super::{Scenario, Setup, demo};

#[rustfmt::skip]
pub(super) const ALL: &[Scenario] = &[
    new("pentagram", "five robots follow a circling leader, as in Liu et al.", 5, star),
    new("switching", "the pentagram, with a new graph after each quarter", 5, |s| switches(star(s), s, 4, Change::Redraw)),
    new("one-link", "one link fails or appears after each third", 8, |s| switches(ring(s), s, 3, Change::FlipLink)),
    new("weighted", "each link has its own gain", 8, |s| ring(s).epsilon_between(0.08, 0.3)),
    new("swarm", "a large team on a grid", 50, |s| Formation::grid(s.agents, 2.0).process_noise(0.05)),
    new("two-leaders", "a pyramid with two leaders", 10, |s| Formation::pyramid(s.agents, 2.0).leaders([0, 1]).process_noise(0.02)),
    new("line", "motion along one axis", 6, |s| Formation::line(s.agents, 2.0).axes(1).process_noise(0.02)),
    new("helix", "a climb in three dimensions", 6, |s| ring(s).axes(3).leader_path(LeaderPath::from_fn(helix))),
    new("patchy", "a tenth of the readings are lost", 20, |s| ring(s).dropouts(0.1)),
    new("messy", "lost readings, occlusions and wild readings", 5, |s| ring(s).dropouts(0.05).occlusions(1, 15).outliers(0.005, 3.0)),
    new("hidden", "one follower is never seen", 8, |s| ring(s).unobserved([1])),
    new("slow-camera", "only every third step is recorded", 5, |s| ring(s).log_every(3)),
    new("inertia", "followers carry their velocity into the next step", 5, |s| ring(s).epsilon(0.1).inertia(0.6)),
    new("delay", "followers act on positions two steps old", 6, |s| swerving(s).epsilon(0.1).delay(2)),
    new("link-delay", "followers hear from others two steps late", 6, |s| swerving(s).link_delay(2)),
    new("speed-limit", "followers cannot exceed 3 m/s", 6, |s| swerving(s).speed_limit(3.0)),
    new("feed-forward", "followers are sent the leader's velocity", 6, |s| swerving(s).feed_forward(1.0)),
    new("turning", "the shape turns with the leader's heading", 6, |s| swerving(s).turning()),
    attack("freeze", "r3 stops half-way", None, |_, _| Attack::Freeze),
    attack("drift", "r3 pushes one way from half-way", Some(0.5), |_, speed| Attack::Drift { speed }),
    attack("ramp", "r3 pushes ever harder from half-way", Some(0.025), |_, acceleration| Attack::Ramp { acceleration }),
    attack("oscillation", "r3 swings to and fro from half-way", Some(0.4), |_, speed| Attack::Oscillation { speed, cycle: 3.0 }),
    attack("jitter", "r3 shakes at random from half-way", Some(0.15), |_, deviation| Attack::Jitter { deviation }),
    attack("weakened", "r3 loses most of its gain half-way", Some(0.7), |_, loss| Attack::WeakenedGain { loss }),
    attack("replay", "r3 repeats its earlier moves from half-way", None, |onset, _| Attack::Replay { steps: onset.div_ceil(4) }),
    attack("collusion", "r2 and r3 leave together half-way", Some(0.5), |_, speed| Attack::Collusion { partner: 2, loyalty: 0.8, speed }),
    DEMO,
    CHONG,
];

pub(super) const DEMO: Scenario = scenario(
    "demo",
    "in a pyramid of robots one changes whom it follows, and later r3 turns traitor",
    10,
    Setup::Seeded(|s, _| demo::formation(s)),
);

const CHONG: Scenario = Scenario {
    steps: 499,
    noise: 0.0,
    ..scenario(
        "chong",
        "3 robots in 10 wander off a pyramid, as in Chong: 499 steps at 100 Hz, no sensor noise",
        10,
        Setup::Seeded(|s, seed| {
            Chong::default()
                .agents(s.agents)
                .formation(s.agents / 3, seed)
        }),
    )
};

/// The length and the noise are those of Liu et al.
const fn scenario(
    name: &'static str,
    about: &'static str,
    agents: usize,
    setup: Setup,
) -> Scenario {
    Scenario {
        name,
        about,
        agents,
        steps: 400,
        noise: 0.05,
        strength: None,
        onset: None,
        setup,
    }
}

const fn new(
    name: &'static str,
    about: &'static str,
    agents: usize,
    formation: fn(&Scenario) -> Formation,
) -> Scenario {
    scenario(name, about, agents, Setup::Fixed(formation))
}

const fn attack(
    name: &'static str,
    about: &'static str,
    strength: Option<f64>,
    attack: fn(usize, f64) -> Attack,
) -> Scenario {
    scenario(name, about, 8, Setup::Attacked { strength, attack })
}

fn star(scenario: &Scenario) -> Formation {
    match scenario.agents {
        5 => Formation::pentagram(),
        agents => Formation::ring(agents, 3.0),
    }
}

pub(super) fn ring(scenario: &Scenario) -> Formation {
    Formation::ring(scenario.agents, 3.0).process_noise(0.02)
}

fn swerving(scenario: &Scenario) -> Formation {
    ring(scenario).leader_path(LeaderPath::slalom(1.5, 1.2, 25.0))
}

fn helix(time: f64) -> [f64; 3] {
    let (sin, cos) = (time / 6.0).sin_cos();
    [10.0 * cos, 10.0 * sin, 0.3 * time]
}

fn switches(formation: Formation, scenario: &Scenario, parts: usize, change: Change) -> Formation {
    (1..parts).fold(formation, |formation, part| {
        formation.switch(scenario.steps / parts * part, change.clone())
    })
}
