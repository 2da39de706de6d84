//! The point from which the likeness of two texts is measured.

use super::inference::{Embedder, Error};

/// Models differ in how alike they find unrelated texts, from 0.05 to 0.75, and a vague word such as `Docs`
/// is near everything. Measuring from the centre of these takes out both, so one set of thresholds serves.
const UNRELATED: [&str; 12] = [
    "Gravel",
    "Violin lessons",
    "Harbour",
    "Overview",
    "Quarterly rainfall",
    "Ladder",
    "Copper wire",
    "Details",
    "Northern villages",
    "The committee met twice that winter and agreed on nothing.",
    "Stir the mixture until it thickens, then leave it to cool.",
    "Each valve is tested under pressure before it leaves the works.",
];

pub struct Origin {
    centre: Vec<f32>,
    /// The centre of a sample is off the true one, which makes any two texts this much alike.
    error: f32,
}

impl Origin {
    pub fn of(embedder: &Embedder) -> Result<Self, Error> {
        let (vectors, count) = (embedder.texts(&UNRELATED)?, UNRELATED.len() as f32);
        let mean = |axis: usize| vectors.iter().filter_map(|vector| vector.get(axis)).sum::<f32>() / count;
        let exact = Self { centre: (0..vectors.first().map_or(0, Vec::len)).map(mean).collect(), error: 0.0 };
        let spread: f32 = vectors.iter().map(|vector| exact.likeness(vector, vector)).sum();
        Ok(Self { error: spread / (count * (count - 1.0)), ..exact })
    }

    pub fn likeness(&self, left: &[f32], right: &[f32]) -> f32 {
        let axes = left.iter().zip(right).zip(&self.centre);
        axes.map(|((left, right), centre)| (left - centre) * (right - centre)).sum::<f32>() - self.error
    }
}
