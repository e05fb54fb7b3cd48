//! Honest agents are not accused.

use formation_sim::Change;
use rayon::prelude::*;

use super::*;

#[track_caller]
fn assert_innocent(formation: &Formation) {
    usually(vec![], |seed| suspects(&verdicts(formation, seed)));
}

#[test]
fn links_that_switch_are_no_offence() {
    assert_innocent(&team().switch(150, Change::Redraw));
    assert_innocent(&team().switch(150, Change::FlipLink));
}

#[test]
fn a_glitching_sensor_is_no_offence() {
    assert_innocent(&team().outliers(0.01, 3.0).dropouts(0.05).occlusions(1, 15));
    assert_innocent(&team().noise_by_agent([0.03, 0.03, 0.3, 0.03, 0.03, 0.03]));
}

#[test]
fn following_an_unobserved_agent_is_no_offence() {
    assert_innocent(&chain().unobserved([2]));
}

#[test]
fn another_known_law_is_no_offence() {
    assert_innocent(&team().speed_limit(3.0));
    assert_innocent(&team().epsilon(0.1).delay(2));
    assert_innocent(&team().epsilon(0.1).inertia(0.6));
}

#[test]
fn drivers_who_are_not_quite_linear_are_followers() {
    usually(vec![Role::Follower; 4], |seed| {
        // Each speeds up towards a speed that levels off with the gap, and has moods.
        let moods = Formation::line(5, 0.0).axes(1).noise(1.0);
        let moods = moods.simulate(1000, seed).unwrap();
        let moods = &moods.observed().positions() - &moods.states().positions();
        let mut road = ndarray::Array3::<f64>::zeros((1000, 5, 1));
        let mut cars: Vec<_> = (0..5).map(|car| (-25.0 * car as f64, 15.0, 0.0)).collect();
        for sample in 0..1000 {
            let time = 0.1 * sample as f64;
            for car in (0..5).rev() {
                let (place, speed, mood) = cars[car];
                let wanted = match car {
                    0 => 15.0 + 4.0 * (0.2 * time).sin() + 2.0 * (0.47 * time).sin(),
                    _ => 30.0 * ((cars[car - 1].0 - place) / 45.0).tanh(),
                };
                let mood = 0.95 * mood + 0.05 * moods[[sample, car, 0]];
                let speed = speed + 0.15 * (wanted + mood - speed);
                cars[car] = (place + 0.1 * speed, speed, mood);
                road[[sample, car, 0]] = place + 0.02 * moods[[1000 - sample, car, 0]];
            }
        }
        roles(&assess(&Trajectory::new(road, 0.1).unwrap())[1..])
    });
}

#[test]
fn honest_agents_keep_to_the_false_alarm_rate() {
    let accused = |index| {
        let run = team().simulate(150, seed(index)).unwrap();
        !suspects(&assess(run.observed())).is_empty()
    };
    let alarms = (0..150).into_par_iter().filter(|&run| accused(run)).count();
    // At 0.5% of recordings, four are exceeded about once in 1,000 times.
    assert!(alarms <= 4, "{alarms} of 150 recordings");
}
