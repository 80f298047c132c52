//! The steps that the functions have in common.

use std::ops::Range;
use std::panic::Location;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::arith::float::{Cases, Fields, Unrounded};
use crate::arith::{Float, FunctionTable, Sticky};
use crate::error::{Error, Result};
use crate::hdl::{Fixed, Module, Signal};
use crate::num::{FixedFormat, FloatFormat, Precise, signed, unsigned};

/// Refuses a format that is wider than the functions' tables reach.
pub fn check_format(function: &str, format: FloatFormat) -> Result<()> {
    let widest = if format.rounds_to_odd() { FloatFormat::F64.fused() } else { FloatFormat::F64 };
    if format.exponent_bits() <= widest.exponent_bits() && format.fraction_bits() <= widest.fraction_bits() {
        return Ok(());
    }
    Err(Error::new(format!("`{function}` does not support the format {format}"))
        .help("the functions take formats of up to 11 exponent bits and 52 fraction bits"))
}

impl Float<'_> {
    /// Whether `function` takes its format. If not, the mistake is recorded.
    #[track_caller]
    pub(super) fn suits(self, function: &str) -> bool {
        let verdict = check_format(function, self.format());
        if let Err(error) = &verdict {
            self.bits().module().fail(error.clone());
        }
        verdict.is_ok()
    }
}

/// `share` of the relative error `E`, as an absolute error.
pub fn share_of_error(format: FloatFormat, share: f64) -> f64 {
    share * (-f64::from(format.precision() + 1)).exp2()
}

/// A function of an `x` that lies in `domain`. Fitting is slow, so each line that calls this has its tables kept.
#[track_caller]
pub fn tabulate<'m>(
    name: &str,
    x: Fixed<'m>,
    domain: Range<f64>,
    error: f64,
    function: impl Fn(&Precise) -> Precise,
) -> Fixed<'m> {
    type Key = (&'static Location<'static>, FixedFormat, u64);
    static FITTED: LazyLock<Mutex<FxHashMap<Key, Arc<OnceLock<FunctionTable>>>>> =
        LazyLock::new(Mutex::default);
    let key = (Location::caller(), x.format(), error.to_bits());
    let slot = FITTED.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
    let fit = || {
        FunctionTable::precise(x.format(), domain, error, function)
            .expect("a smooth function has a table at every precision that is let through")
    };
    slot.get_or_init(fit).evaluate_inside(x, name)
}

/// `f(x) / x`, for a function that leaves zero with a slope of one.
pub fn over_argument(function: fn(&Precise) -> Precise) -> impl Fn(&Precise) -> Precise {
    move |x| if *x == Precise::default() { 1.into() } else { function(x) / x }
}

pub fn constant<'m>(m: &'m Module, value: &Precise, fraction_bits: i32) -> Fixed<'m> {
    m.constant(value.to_units(fraction_bits)).with_point(fraction_bits)
}

/// The low bits of a fixed-point number, where the rest are known to be zero or its sign.
pub fn within(value: Fixed<'_>, integer_bits: i32, has_sign: bool) -> Fixed<'_> {
    let FixedFormat { mut shape, fraction_bits } = value.format();
    (shape.bits, shape.signed) = ((integer_bits + fraction_bits) as u32, has_sign);
    value.raw().wrap(shape).with_point(fraction_bits)
}

/// `-value` less one unit if `negative` is set, and otherwise `value`. It needs no carry.
pub fn flipped<'m>(value: Fixed<'m>, negative: Signal<'m>) -> Fixed<'m> {
    let raw = value.raw().resize(signed(value.raw().range().signed_bits()));
    (raw ^ negative.repeat(raw.width())).as_signed().with_point(value.format().fraction_bits)
}

impl<'m> Fields<'m> {
    /// Its magnitude in fixed point, rounded down, and a bit that is set if that needs more integer bits.
    pub(super) fn to_magnitude(self, integer_bits: u32, fraction_bits: u32) -> (Fixed<'m>, Signal<'m>) {
        let x = self.stored();
        let gap = (self.format.bias() + integer_bits as i32 - 1 - x.exponent).named("gap");
        let distance = gap.wrap(unsigned(gap.range().max.bits().max(1) as u32));
        let significand = x.significand & !self.zero.repeat(x.significand.width());
        let magnitude =
            Sticky::exact(significand).shift_right(distance, integer_bits + fraction_bits, "magnitude");
        (magnitude.bits.with_point(fraction_bits as i32), gap.lt(0))
    }
}

/// Rounds `value * 2^exponent`, where `value` is zero or lies between the powers of two of `binades`.
pub fn finish<'m>(
    format: FloatFormat,
    sign: Signal<'m>,
    exponent: Signal<'m>,
    value: Fixed<'m>,
    binades: Range<i32>,
    cases: Cases<'m>,
) -> Float<'m> {
    let bits = within(value, binades.end, false).raw();
    let (significand, distance) =
        Sticky::exact(bits).normalize(binades.len() as u32 - 1, None, format.precision() + 2, "normalized");
    let exponent = exponent + (format.bias() + binades.end - 1) - distance;
    let cases = Cases { zero: cases.zero | !significand.bits.top_bit(), ..cases };
    // Bits have been dropped, so what looks like a tie is past one, even after a shift to the subnormal range.
    let significand = Sticky { bits: significand.bits, sticky: sign.module().constant(1) };
    // Rounding to odd would spoil results that are exact, such as `exp(0)`.
    let unrounded = Unrounded { never_ties: true, ..Unrounded::new(sign, exponent, significand, cases) };
    Float::from_bits(unrounded.known_normalized().round(format.to_nearest()).value.bits(), format)
}
