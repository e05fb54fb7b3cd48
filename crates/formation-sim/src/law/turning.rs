use crate::formation::Formation;

impl Formation {
    /// Turns the shape about the first leader, so that its first axis points along the leader's
    /// latest step. It turns in the plane of the first two axes, and holds while the leader rests.
    pub fn turning(mut self) -> Self {
        self.law.turning = true;
        self
    }
}

pub(crate) struct Turning {
    unturned: Vec<f64>,
    axes: usize,
}

impl Turning {
    pub(crate) fn new(offsets: &[f64], axes: usize) -> Self {
        Self {
            unturned: offsets.to_vec(),
            axes,
        }
    }

    /// Turns `offsets` to face along `lead`, or leaves them if that has no direction.
    pub(crate) fn face(&self, lead: [f64; 3], offsets: &mut [f64]) {
        let [x, y, _] = lead;
        let length = x.hypot(y);
        if length > 0.0 {
            let (cos, sin) = (x / length, y / length);
            for (to, from) in offsets
                .chunks_exact_mut(self.axes)
                .zip(self.unturned.chunks_exact(self.axes))
            {
                to[0] = cos * from[0] - sin * from[1];
                to[1] = sin * from[0] + cos * from[1];
            }
        }
    }
}
