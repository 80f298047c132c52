use num_bigint::BigInt;

/// The beats of one stream, in order: an integer for each field, and whether the beat ends a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Items {
    fields: usize,
    values: Vec<BigInt>,
    last: Vec<bool>,
}

impl Items {
    /// No beats yet, of `fields` fields each.
    pub fn new(fields: usize) -> Self {
        Self { fields, values: Vec::new(), last: Vec::new() }
    }

    /// Beats of one field each, in no frame.
    pub fn from_samples(samples: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        let values: Vec<BigInt> = samples.into_iter().map(Into::into).collect();
        Self { fields: 1, last: vec![false; values.len()], values }
    }

    /// Appends a beat.
    ///
    /// # Panics
    /// If it has the wrong number of fields.
    pub fn push(&mut self, fields: impl IntoIterator<Item = impl Into<BigInt>>, last: bool) {
        self.values.extend(fields.into_iter().map(Into::into));
        self.last.push(last);
        assert_eq!(self.values.len(), self.last.len() * self.fields, "a beat has {} fields", self.fields);
    }

    /// Sets whether beat `index` ends a frame.
    pub fn set_last(&mut self, index: usize, last: bool) {
        self.last[index] = last;
    }

    /// The number of fields in a beat.
    pub fn fields(&self) -> usize {
        self.fields
    }

    /// The number of beats.
    pub fn len(&self) -> usize {
        self.last.len()
    }

    /// Whether there are no beats.
    pub fn is_empty(&self) -> bool {
        self.last.is_empty()
    }

    /// One beat's fields, and whether it ends a frame.
    pub fn get(&self, index: usize) -> (&[BigInt], bool) {
        (&self.values[index * self.fields..][..self.fields], self.last[index])
    }

    /// Each beat's fields, and whether it ends a frame.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[BigInt], bool)> {
        (0..self.len()).map(|index| self.get(index))
    }
}
