//! The formats that a kernel computes in.

use std::fmt;

use crate::arith::check_format;
use crate::error::{Error, Result};
use crate::num::{Encoding, FixedFormat, FloatFormat, Shape, unsigned};

/// A kernel's number format. A [`FloatFormat`] or a [`FixedFormat`] converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Floating point.
    Float(FloatFormat),
    /// Fixed point that saturates.
    Fixed(FixedFormat),
}

impl From<FloatFormat> for Format {
    fn from(format: FloatFormat) -> Self {
        Self::Float(format)
    }
}

impl From<FixedFormat> for Format {
    fn from(format: FixedFormat) -> Self {
        Self::Fixed(format)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(format) => format.fmt(f),
            Self::Fixed(format) => format.fmt(f),
        }
    }
}

impl Format {
    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Float(format) => unsigned(format.bits()),
            Self::Fixed(format) => format.shape,
        }
    }

    pub(super) fn encoding(self) -> Encoding {
        match self {
            Self::Float(format) => Encoding::Float(format),
            Self::Fixed(format) => Encoding::Fixed(format.fraction_bits),
        }
    }

    /// The format of the values between a kernel's operators.
    pub(super) fn inner(self, fused: bool) -> Result<Self> {
        match self {
            Self::Float(format) => Ok(if fused { format.fused().into() } else { self }),
            Self::Fixed(_) if fused => Err(Error::new(format!("`fused` does not support the format {self}"))
                .help("it is for floating point")),
            Self::Fixed(FixedFormat { shape, fraction_bits })
                if (2..=128).contains(&shape.bits) && (0..=shape.bits as i32).contains(&fraction_bits) =>
            {
                Ok(self)
            }
            Self::Fixed(_) => Err(Error::new(format!("the format {self} is out of range"))
                .help("a fixed-point kernel has 2 to 128 bits, with the point among them or at either end")),
        }
    }

    /// The format in which `function` is worked out, if it is not fused.
    pub(super) fn for_function(self, function: &str) -> Result<FloatFormat> {
        match self {
            Self::Float(format) => check_format(function, format).map(|()| format),
            // With two bits to spare, an ulp of any result in range is at most a quarter of a unit.
            Self::Fixed(format) if format.shape.bits < FloatFormat::F64.fraction_bits() => {
                Ok(FloatFormat::new(8, format.shape.bits + 1)?.flushing())
            }
            Self::Fixed(_) => Err(Error::new(format!("`{function}` does not support the format {self}"))
                .help("the functions take fixed-point formats of up to 51 bits")),
        }
    }
}
