//! Finds the name that a user probably meant.

/// The known name nearest to `name`, if one is near. Letter case is ignored, and `-` is the same as `_`.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let name = plain(name);
    let distance = |other: &str| {
        let other = plain(other);
        let edits = strsim::damerau_levenshtein(&name, &other);
        let is_slip = edits <= (name.len().max(other.len()) + 1) / 3;
        // Such as `clock` for `clock_mhz`, or `coeffs` for `coefficients`.
        let shared = name.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let is_short_form = shared >= 3 && shared + 1 >= name.len().min(other.len());
        (is_slip || is_short_form).then_some(edits)
    };
    known
        .iter()
        .filter_map(|other| Some((distance(other)?, *other)))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, other)| other)
}
