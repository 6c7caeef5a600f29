//! The median of noisy measurements, and an interval for it that may be looked at after each one.
//!
//! An ordinary 95% interval holds for one look. Whoever looks after every measurement, and stops
//! at the first that decides, is wrong far more often than 5% of the time. This is a confidence
//! sequence: with a chance of 95%, every one of its intervals holds the true median.
//!
//! The method is a sequential sign test, which assumes no shape of the noise: an outlier counts as
//! one measurement like any other. Each measurement falls above the true median as a fair coin
//! falls on heads. The likelihood of a biased coin over that of a fair one is then a martingale,
//! which by Ville's inequality ever reaches 1/α with a chance of α at most.

/// The chance that the lower end is ever above the true median, and that the upper is ever below.
const ERROR_ON_EACH_SIDE: f64 = 0.025;

/// The coins whose likelihoods are averaged: from faint evidence over many measurements, to clear.
const BIASES: [f64; 4] = [0.65, 0.8, 0.92, 1.0];

/// There is no interval for fewer measurements.
pub const FEWEST: usize = 7;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let sorted = sorted(values);
    if sorted.is_empty() {
        return None;
    }
    let lower_middle = sorted[(sorted.len() - 1) / 2];
    let upper_middle = sorted[sorted.len() / 2];
    Some(upper_middle.midpoint(lower_middle))
}

/// The lower and the upper end of the interval for the median. `None` for fewer than [`FEWEST`].
pub fn interval(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let sorted = sorted(values);
    let count = sorted.len();
    let outside = (0..count / 2).take_while(|&few| is_lopsided(few, count - few)).last()?;
    Some((sorted[outside], sorted[count - 1 - outside]))
}

/// Whether a value with `few` measurements on one side, and `many` on the other, is not the median.
fn is_lopsided(few: usize, many: usize) -> bool {
    let likelihood =
        |bias: f64| (2.0 * bias).powi(many as i32) * (2.0 - 2.0 * bias).powi(few as i32);
    let average = BIASES.map(likelihood).iter().sum::<f64>() / BIASES.len() as f64;
    average >= 1.0 / ERROR_ON_EACH_SIDE
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting(count: usize) -> Option<(f64, f64)> {
        interval((1..=count).map(|value| value as f64))
    }

    #[test]
    fn an_interval_needs_a_few_measurements_and_then_leaves_out_more_and_more() {
        assert_eq!(counting(FEWEST - 1), None);
        assert_eq!(counting(FEWEST), Some((1.0, 7.0)));
        assert_eq!(counting(12), Some((2.0, 11.0)));
        assert_eq!(counting(100), Some((35.0, 66.0)));
        assert_eq!(median([4.0, 1.0, 9.0, 2.0]), Some(3.0));
    }

    /// Exactly, by following every sequence of a fair coin.
    #[test]
    fn looking_after_every_measurement_keeps_the_stated_error() {
        // By the number of measurements below the median: the chance of that with no error so far.
        let mut chances = vec![1.0_f64];
        let mut error = 0.0;
        for count in 1..=500 {
            let before = |few: usize| chances.get(few).copied().unwrap_or(0.0);
            chances =
                (0..=count).map(|few| before(few).midpoint(before(few.wrapping_sub(1)))).collect();
            let low = counting(count).map_or(0, |(low, _)| low as usize);
            error += chances[..low].iter_mut().map(std::mem::take).sum::<f64>();
        }
        assert!((0.015..=ERROR_ON_EACH_SIDE).contains(&error), "{error}");
    }
}
