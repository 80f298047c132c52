//! The testbench's templates, and how values are spelled in each language.

use std::borrow::Borrow;
use std::ops::Deref;

use askama::Template;

use super::plan::Plan;

/// Declares a template that reads the fields of a [`Plan`] as its own.
macro_rules! plan_template {
    ($name:ident, $path:literal) => {
        #[derive(Template)]
        #[template(path = $path, escape = "none")]
        pub struct $name<'a> {
            pub plan: &'a Plan<'a>,
        }

        impl<'a> Deref for $name<'a> {
            type Target = Plan<'a>;

            fn deref(&self) -> &Plan<'a> {
                self.plan
            }
        }
    };
}

plan_template!(Makefile, "testbench/Makefile");
plan_template!(Cpp, "testbench/tb.cpp");
plan_template!(Verilog, "testbench/tb.v");

/// A template's text, with the final newline that askama drops.
pub fn render(template: &impl Template) -> String {
    format!("{template}\n")
}

/// The name that Verilator gives a port in C++, where double underscores are reserved.
fn cpp_name(port: &str) -> String {
    port.replace("__", "___05F")
}

fn bit(value: impl Borrow<bool>) -> u8 {
    u8::from(*value.borrow())
}

fn nanoseconds(picoseconds: impl Borrow<u64>) -> String {
    let picoseconds = picoseconds.borrow();
    format!("{}.{:03}", picoseconds / 1000, picoseconds % 1000)
}
