//! Longitude and latitude as local metres.

use formation_sim::Readings;
use map_3d::{Ellipsoid, geodetic2enu};

use super::ReadCause;

/// Checks a position that starts with a longitude and a latitude, and blanks it if it is no fix.
pub(super) fn check(position: &mut [f64]) -> Result<(), ReadCause> {
    let (longitude, latitude) = (position[0], position[1]);
    if longitude.abs() > 360.0 || latitude.abs() > 90.0 {
        return Err(ReadCause::InvalidDegrees {
            latitude,
            longitude,
        });
    }
    // What receivers report until they have found the satellites.
    if longitude == 0.0 && latitude == 0.0 {
        position.fill(f64::NAN);
    }
    Ok(())
}

/// Projects onto the plane that touches the WGS 84 ellipsoid amid the readings, east then north.
///
/// Returns the latitude and longitude of that point. They are medians, so that neither a glitch
/// nor the order of the rows moves it.
pub(super) fn project(readings: &mut Readings) -> Option<[f64; 2]> {
    let mut median = |axis: usize| {
        let values = readings.positions_mut().map(|position| position[axis]);
        let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
        let middle = values.len().checked_sub(1)? / 2;
        Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
    };
    let origin = [median(1), median(0)].map(|degrees| degrees.unwrap_or(f64::NAN));
    for position in readings.positions_mut() {
        place(position, origin);
    }
    origin
        .iter()
        .all(|degrees| degrees.is_finite())
        .then_some(origin)
}

/// Turns a longitude and a latitude into metres east and north of `origin`, latitude first.
pub(super) fn place(position: &mut [f64], origin: [f64; 2]) {
    let [latitude, longitude] = origin.map(f64::to_radians);
    let (north, east) = (position[1].to_radians(), position[0].to_radians());
    (position[0], position[1], _) =
        geodetic2enu(north, east, 0.0, latitude, longitude, 0.0, Ellipsoid::WGS84);
}
