use num_bigint::BigInt;

use crate::hdl::{Module, Signal};

/// The terms that share a table. Each bit of such a table is one LUT.
const TERMS_IN_A_TABLE: usize = 4;

/// The sum of each signal times its constant, by distributed arithmetic, which needs no multiplier.
///
/// One bit from each of four signals looks up the sum of their constants, and the sums are added by weight.
#[track_caller]
pub fn distributed_sum<'m>(
    m: &'m Module,
    terms: impl IntoIterator<Item = (Signal<'m>, impl Into<BigInt>)>,
) -> Signal<'m> {
    let mut terms: Vec<(Signal, BigInt)> =
        terms.into_iter().map(|(signal, weight)| (signal, weight.into())).collect();
    // A table is as wide as its largest constant, so constants of a size go together.
    terms.sort_by_key(|(_, weight)| std::cmp::Reverse(weight.magnitude().clone()));
    let mut total = m.constant(0);
    for place in 0..terms.iter().map(|(signal, _)| signal.width()).max().unwrap_or(0) {
        let present: Vec<_> = terms.iter().filter(|(signal, _)| place < signal.width()).collect();
        for (number, group) in present.chunks(TERMS_IN_A_TABLE).enumerate() {
            let mut sums = vec![BigInt::ZERO];
            for (signal, weight) in group {
                let is_sign = signal.shape().signed && place + 1 == signal.width();
                let with_bit: Vec<BigInt> =
                    sums.iter().map(|sum| if is_sign { sum - weight } else { sum + weight }).collect();
                sums.extend(with_bit);
            }
            let index = m.concat(group.iter().map(|(signal, _)| signal.bit(place)));
            total = total + (index.lookup(sums).named(format!("bit{place}_table{number}")) << place);
        }
    }
    total
}
