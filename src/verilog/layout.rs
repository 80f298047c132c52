//! Line lengths, lists and comments.

pub const INDENT: &str = "    ";
const LINE: usize = 110;

/// `items` with commas between, on as few lines as will do, each after `depth` indents.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, depth: usize) -> String {
    fill(items, &INDENT.repeat(depth), ",")
}

/// Any text as comment lines. A word that a tool would take as a directive never starts a line.
pub fn comment(text: &str) -> String {
    let printable: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let is_directive = |line: &str| {
        let line = line.to_ascii_lowercase();
        ["verilator", "synopsys", "synthesis", "pragma", "cadence", "ambit", "coverage"]
            .iter()
            .any(|word| line.starts_with(word))
    };
    let lines = fill(printable.split_whitespace(), "", "");
    lines.lines().map(|line| format!("// {}{line}\n", if is_directive(line) { "- " } else { "" })).collect()
}

fn fill(items: impl IntoIterator<Item = impl AsRef<str>>, margin: &str, separator: &str) -> String {
    let (mut text, mut line_start) = (margin.to_owned(), 0);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            text += separator;
            if text.len() - line_start + item.as_ref().len() + 3 > LINE {
                line_start = text.len() + 1;
                text = text + "\n" + margin;
            } else {
                text.push(' ');
            }
        }
        text += item.as_ref();
    }
    text
}

/// `head begin ... end`, at the level of a module's items.
pub fn begin_end(head: &str, statements: &[String]) -> String {
    let mut text = format!("{INDENT}{head} begin\n");
    statements.iter().for_each(|line| text.extend([INDENT, INDENT, line, "\n"]));
    text + INDENT + "end\n"
}

/// Continues each line that is too long on further lines, which are indented more.
pub fn break_long_lines(text: &str) -> String {
    let mut broken = String::with_capacity(text.len());
    for line in text.lines() {
        let (mut rest, mut margin) = (line.trim_start(), line.len() - line.trim_start().len());
        let further_margin = margin + INDENT.len();
        loop {
            let room = LINE.saturating_sub(margin);
            let end = if rest.len() > room { place_to_break(rest, room) } else { None };
            broken.extend(std::iter::repeat_n(' ', margin));
            broken.extend([&rest[..end.unwrap_or(rest.len())], "\n"]);
            let Some(end) = end else { break };
            (rest, margin) = (&rest[end + 1..], further_margin);
        }
    }
    broken
}

/// A space within `room` that is inside the fewest brackets, and follows `=` or a comma or leads to an operator.
fn place_to_break(text: &str, room: usize) -> Option<usize> {
    let (mut depth, mut best) = (0, None);
    for (before, window) in text.as_bytes().windows(4).take(room).enumerate() {
        match window {
            [b'(' | b'{' | b'[', ..] => depth += 1,
            [b')' | b'}' | b']', ..] => depth -= 1,
            _ => {}
        }
        let suits = matches!(
            window,
            [b'=' | b',', b' ', ..] | [_, b' ', b'?' | b':' | b'+' | b'-' | b'&' | b'|' | b'^', b' ']
        );
        if suits && best.is_none_or(|(least, _)| depth <= least) {
            best = Some((depth, before + 1));
        }
    }
    best.map(|(_, space)| space)
}

/// `{a, b}`, over several lines if it is long.
pub fn braces(items: &[String]) -> String {
    if items.iter().map(|item| item.len() + 2).sum::<usize>() < LINE - 20 {
        format!("{{{}}}", items.join(", "))
    } else {
        format!("{{\n{}}}", list(items, 3))
    }
}

/// The range of a declaration, with its trailing space. A single bit has none.
pub fn range(width: u32, first_bit: u32) -> String {
    if width == 1 { String::new() } else { format!("[{}:{first_bit}] ", first_bit + width - 1) }
}
