use super::FloatFormat;

/// What number a signal's integer stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Itself.
    Integer,
    /// A count of units of `2^-n`.
    Fixed(i32),
    /// The floating-point number with those bits.
    Float(FloatFormat),
}

impl Encoding {
    /// The plainest encoding in which the same bits stand for the same number.
    pub(crate) fn essence(self) -> Self {
        match self {
            Self::Fixed(0) => Self::Integer,
            Self::Float(format) => Self::Float(format.stored()),
            other => other,
        }
    }
}
