//! What the weights do to one amount, such as the expected stars: a Gaussian process over the pool's sets.
//!
//! A few runs say little of one set, but its neighbours' runs say a good deal more. The process learns how much each
//! weight matters, and so which sets are neighbours.

use nalgebra::{DMatrix, DVector};

use super::mean_and_spread;
use crate::base::maths::power;

/// The share of the variance that is taken to be too rough for any curve, however often a set is played.
const ROUGHNESS: f64 = 0.01;
/// The share of the variance that is taken to be luck, until some sets have been played more than once.
const USUAL_LUCK: f64 = 0.35;
/// Learning the scales takes about this many multiplications, within the two limits on its steps.
const LEARNING: (f64, usize, usize) = (1.5e8, 3, 20);

/// One set: where each weight is in its range, and the amount in each of its runs.
pub struct Sample {
    pub places: Vec<f64>,
    pub amounts: Vec<f64>,
}

pub struct Response {
    /// A column for each set.
    places: DMatrix<f64>,
    /// The logarithms of each weight's relevance and, last, of the height of the whole.
    pub scales: Vec<f64>,
    means: DVector<f64>,
    /// The variance of each of the means, in units.
    noise: DVector<f64>,
    unit: f64,
    inverse: DMatrix<f64>,
}

impl Response {
    /// There must be a sample, and each must have an amount. `scales` are from an earlier fit, if there was one.
    /// `flat_unit` is how much the amount is taken to vary while no two sets differ.
    pub fn fit(samples: &[Sample], scales: Option<&[f64]>, learns: bool, flat_unit: f64) -> Self {
        let (count, weights) = (samples.len(), samples[0].places.len());
        let places =
            DMatrix::from_iterator(weights, count, samples.iter().flat_map(|it| it.places.iter().copied()));
        let each: Vec<_> =
            samples.iter().map(|it| (mean_and_spread(&it.amounts), it.amounts.len() as f64)).collect();
        let means = DVector::from_iterator(count, each.iter().map(|((mean, _), _)| *mean));
        let unit = Some(mean_and_spread(means.as_slice()).1).filter(|&it| it > 0.0).unwrap_or(flat_unit);
        let squares: f64 = each.iter().map(|((_, spread), runs)| power(spread / unit, 2) * runs).sum();
        let luck =
            (squares + 3.0 * USUAL_LUCK) / (each.iter().map(|(_, runs)| runs - 1.0).sum::<f64>() + 3.0);
        let noise = DVector::from_iterator(count, each.iter().map(|(_, runs)| luck / runs + ROUGHNESS));

        let mut usual = vec![libm::log(1.5 / (weights as f64).sqrt()); weights];
        usual.push(0.0);
        let known = scales.filter(|it| it.len() == usual.len() && it.iter().all(|scale| scale.abs() < 10.0));
        let scales = known.unwrap_or(&usual).to_vec();
        let mut response = Self { places, scales, means, noise, unit, inverse: DMatrix::zeros(0, 0) };
        response.solve();
        if learns || known.is_none() {
            response.learn(&usual);
        }
        response
    }

    /// For each column of places, a column of the shares in which the sets' means add up to the forecast there;
    /// and the standard deviation of each forecast.
    pub fn blend(&self, places: &DMatrix<f64>) -> (DMatrix<f64>, Vec<f64>) {
        let shared = self.distances(&self.places, places).map(|it| self.covariance(it));
        let mut shares = &self.inverse * &shared;
        let explained = shares.component_mul(&shared).row_sum();
        let unsure =
            explained.iter().map(|it| self.unit * (self.covariance(0.0) - it).max(0.0).sqrt()).collect();
        for mut column in shares.column_iter_mut() {
            column.add_scalar_mut((1.0 - column.sum()) / self.means.len() as f64);
        }
        (shares, unsure)
    }

    /// The forecast for each column of places, and its standard deviation.
    pub fn forecast(&self, places: &DMatrix<f64>) -> (DVector<f64>, Vec<f64>) {
        let (shares, unsure) = self.blend(places);
        (shares.tr_mul(&self.means), unsure)
    }

    /// Between each column of one and each of the other, by how much each weight matters.
    fn distances(&self, from: &DMatrix<f64>, to: &DMatrix<f64>) -> DMatrix<f64> {
        let [from, to] =
            [from, to].map(|it| it.map_with_location(|row, _, place| place * libm::exp(self.scales[row])));
        let [from_squares, to_squares] = [&from, &to].map(|it| it.component_mul(it).row_sum());
        let squared = |a, b, product: f64| from_squares[a] + to_squares[b] - 2.0 * product;
        (from.transpose() * to)
            .map_with_location(|a, b, product| (5.0 * squared(a, b, product)).max(0.0).sqrt())
    }

    fn height(&self) -> f64 {
        libm::exp(2.0 * self.scales[self.places.nrows()])
    }

    /// Matérn's, of order 5/2.
    fn covariance(&self, distance: f64) -> f64 {
        (1.0 + distance + distance * distance / 3.0)
            * libm::exp(2.0 * self.scales[self.places.nrows()] - distance)
    }

    fn solve(&mut self) {
        let prior = self.distances(&self.places, &self.places).map(|it| self.covariance(it));
        let factor = (prior + DMatrix::from_diagonal(&self.noise)).cholesky();
        // Only amounts whose squares overflow have no factor, and then every set is forecast alike.
        self.inverse =
            factor.map_or_else(|| DMatrix::zeros(self.noise.len(), self.noise.len()), |it| it.inverse());
    }

    /// Climbs the evidence by the signs of its slopes, with a log-normal prior about the usual scales.
    fn learn(&mut self, usual: &[f64]) {
        let (count, weights) = (self.means.len(), self.places.nrows());
        let centred = self.means.add_scalar(-self.means.mean()) / self.unit;
        let mut steps = vec![0.0; usual.len()];
        for _ in 0..((LEARNING.0 / power(count as f64, 3)) as usize).clamp(LEARNING.1, LEARNING.2) {
            let pulls = &self.inverse * &centred;
            let surprise = &pulls * pulls.transpose() - &self.inverse;
            let distances = self.distances(&self.places, &self.places);
            let tension = surprise.zip_map(&distances, |surprise, it| surprise * (1.0 + it) * libm::exp(-it));
            let (totals, pulled) = (tension.row_sum(), &self.places * &tension);
            let mut slopes: Vec<f64> = (0..weights)
                .map(|at| {
                    let own = self.places.row(at);
                    let strain = own.component_mul(&own).dot(&totals) - own.dot(&pulled.row(at));
                    -5.0 / 3.0 * self.height() * libm::exp(2.0 * self.scales[at]) * strain
                })
                .collect();
            slopes.push(surprise.dot(&distances.map(|it| self.covariance(it))));
            for (at, step) in steps.iter_mut().enumerate() {
                let way = (slopes[at] - (self.scales[at] - usual[at])).signum();
                *step = match *step * way {
                    0.0 => 0.2 * way,
                    ..0.0 => -0.5 * *step,
                    _ => (1.3 * *step).clamp(-0.6, 0.6),
                };
                self.scales[at] += if step.is_finite() { *step } else { 0.0 };
            }
            self.solve();
        }
    }
}
