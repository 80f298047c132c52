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
