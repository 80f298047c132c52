//! `gen doctor`.

use super::table::Table;
use super::terminal::Terminal;
use crate::eda::Tool;
use crate::error::{Error, Result};

pub fn run(terminal: &Terminal) -> Result<()> {
    let (mut table, mut lacking) = (Table::new("<<<"), Vec::new());
    for tool in Tool::ALL {
        let (state, found) = match (tool.locate(), tool.version()) {
            (Ok(path), Ok(version)) => {
                table.row(&[&tool, &version, &path.display()]);
                continue;
            }
            (Ok(path), Err(_)) => ("broken", format!("{} does not run; it is ", path.display())),
            (Err(_), _) => ("missing", String::new()),
        };
        table.row(&[&tool, &state, &format!("{found}needed for {}", tool.purpose())]);
        table.row(&[&"", &"", &tool.how_to_get()]);
        lacking.push(tool.name());
    }
    terminal.print(format_args!("Outside tools:\n{table}"))?;
    if lacking.is_empty() {
        return terminal.print("All are there.");
    }
    Err(Error::new(format!("missing or broken: {}", lacking.join(", ")))
        .note("`build` and `sim --engine native` need none of them"))
}
