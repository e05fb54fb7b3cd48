//! What `simulate` can add to any scenario.

use formation_sim::{Change, Formation};

/// The deviation of a wild reading, in metres: that of the scenario `messy`.
const WILD: f64 = 3.0;

#[derive(clap::Args)]
#[command(
    next_help_heading = "Effects, which combine",
    allow_negative_numbers = true
)]
pub struct Effects {
    /// The Perron entry of every link
    #[arg(long)]
    epsilon: Option<f64>,
    /// The share of its velocity that a follower carries into the next step
    #[arg(long, value_name = "SHARE")]
    inertia: Option<f64>,
    /// The age of the positions that followers act on
    #[arg(long, value_name = "STEPS")]
    delay: Option<usize>,
    /// The age of what followers hear from others
    #[arg(long, value_name = "STEPS")]
    link_delay: Option<usize>,
    /// The followers' top speed, in metres per second
    #[arg(long, value_name = "SPEED")]
    speed_limit: Option<f64>,
    /// The share of the leader's velocity that is added to every command
    #[arg(long, value_name = "SHARE")]
    feed_forward: Option<f64>,
    /// Turn the shape with the leader's heading
    #[arg(long)]
    turning: bool,
    /// The deviation of a random push at every step, in metres
    #[arg(long, value_name = "SIGMA")]
    process_noise: Option<f64>,
    /// Make one link fail or appear at this step; repeat it for several
    #[arg(long, value_name = "STEP")]
    switch: Vec<usize>,
    /// Record only one step in this many
    #[arg(long, value_name = "STEPS")]
    log_every: Option<usize>,
    /// The share of readings that are lost
    #[arg(long, value_name = "SHARE")]
    dropouts: Option<f64>,
    /// The share of readings that are off by about 3 m
    #[arg(long, value_name = "SHARE")]
    outliers: Option<f64>,
}

impl Effects {
    pub fn apply(&self, team: Formation) -> Formation {
        let team = with(team, self.epsilon, Formation::epsilon);
        let team = with(team, self.inertia, Formation::inertia);
        let team = with(team, self.delay, Formation::delay);
        let team = with(team, self.link_delay, Formation::link_delay);
        let team = with(team, self.speed_limit, Formation::speed_limit);
        let team = with(team, self.feed_forward, Formation::feed_forward);
        let team = if self.turning { team.turning() } else { team };
        let team = with(team, self.process_noise, Formation::process_noise);
        let team = with(team, &self.switch, |it, &at| {
            it.switch(at, Change::FlipLink)
        });
        let team = with(team, self.log_every, Formation::log_every);
        let team = with(team, self.dropouts, Formation::dropouts);
        with(team, self.outliers, |it, rate| it.outliers(rate, WILD))
    }
}

fn with<T>(
    team: Formation,
    values: impl IntoIterator<Item = T>,
    set: fn(Formation, T) -> Formation,
) -> Formation {
    values.into_iter().fold(team, set)
}
