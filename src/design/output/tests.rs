use std::collections::BTreeMap;
use std::time::SystemTime;

use tempfile::TempDir;

use super::*;

fn design(verilog: &str, extra: &[&str]) -> DesignFiles {
    let file = |name: &str| (name.to_owned(), format!("{name} for {verilog}"));
    DesignFiles {
        hdl: ["d.v"].iter().chain(extra).map(|name| file(name)).collect(),
        testbench: vec![file("Makefile")],
        constraints: vec![file("d.sdc")],
    }
}

fn built(files: &DesignFiles) -> (TempDir, Output) {
    let root = tempfile::tempdir().unwrap();
    let output = Output::new(root.path(), "d").unwrap();
    assert_eq!(output.write(files).unwrap(), []);
    (root, output)
}

/// The text of every file under a folder, by relative path.
fn tree(root: &impl AsRef<Path>) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(tree(&entry.path()).into_iter().map(|(inner, text)| (name.join(inner), text)));
        } else {
            files.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    files
}

fn read(output: &Output, name: &str) -> Option<String> {
    fs::read_to_string(output.hdl_dir().join(name)).ok()
}

#[test]
fn a_rebuild_gives_the_same_bytes_as_a_first_build() {
    let (root, output) = built(&design("old", &["gone.v", "models/gone.v"]));
    assert_eq!(output.write(&design("new", &["gone.v/inner.v"])).unwrap(), []);
    assert_eq!(tree(&root), tree(&built(&design("new", &["gone.v/inner.v"])).0));
    assert!(!output.hdl_dir().join("models").exists());
}

#[test]
fn the_hash_is_the_published_one() {
    assert_eq!(record::hash(b"a"), 0xd228cb69_6f1a8caf_78912b70_4e4a8964);
}

#[test]
fn an_unchanged_file_keeps_its_time() {
    let mut files = design("old", &[]);
    let (_root, output) = built(&files);
    let path = output.hdl_dir().join("d.v");
    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    files.testbench[0].1 += " changed";
    output.write(&files).unwrap();
    assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn a_users_work_is_kept() {
    let (_root, output) = built(&design("old", &["edited.v"]));
    for name in ["d.v", "d.v.orig", "edited.v", "notes.txt", "wanted.v"] {
        fs::write(output.hdl_dir().join(name), format!("my {name}")).unwrap();
    }
    let moved = output.write(&design("new", &["wanted.v"])).unwrap();
    let aside = |from, to| MovedAside { from: output.hdl_dir().join(from), to: output.hdl_dir().join(to) };
    assert_eq!(moved, [aside("d.v", "d.v.2.orig"), aside("wanted.v", "wanted.v.orig")]);
    assert_eq!(read(&output, "d.v").unwrap(), "d.v for new");

    output.write(&design("newer", &[])).unwrap();
    assert_eq!(read(&output, "d.v.2.orig").unwrap(), "my d.v");
    assert_eq!(read(&output, "wanted.v.orig").unwrap(), "my wanted.v");
    for name in ["d.v.orig", "edited.v", "notes.txt"] {
        assert_eq!(read(&output, name).unwrap(), format!("my {name}"));
    }
}

#[test]
fn a_failed_build_changes_nothing() {
    let (root, output) = built(&design("old", &["old.v"]));
    let before = tree(&root);
    for name in ["../escape", "/absolute", "", ".gatewright", "two\nlines", "d.sdc", "d.sdc/inner"] {
        let mut files = design("new", &[]);
        files.constraints.push((name.to_owned(), String::new()));
        assert!(output.write(&files).is_err(), "{name:?}");
        assert_eq!(tree(&root), before);
    }

    fs::remove_dir_all(output.constraints_dir()).unwrap();
    fs::write(output.constraints_dir(), "not a folder").unwrap();
    let before = tree(&root);
    assert!(output.write(&design("new", &[])).is_err());
    assert_eq!(tree(&root), before);
}

#[test]
fn a_build_killed_while_staging_is_discarded() {
    let (root, output) = built(&design("old", &["old.v"]));
    let before = tree(&root);
    output.stage(&design("new", &[])).unwrap();
    assert_eq!(read(&output, "d.v").unwrap(), "d.v for old");
    output.settle().unwrap();
    assert_eq!(tree(&root), before);
}

#[test]
fn a_build_killed_while_committing_is_finished() {
    let new = design("new", &["new.v"]);
    for steps in 0..=5 {
        let (root, output) = built(&design("old", &["old.v"]));
        output.stage(&new).unwrap();
        output.hdl.mark_complete().unwrap();
        let first_staged = output.hdl_dir().join(".gatewright-stage/0");
        let progress: [&dyn Fn(); 5] = [
            &|| output.constraints.commit(&mut Vec::new()).unwrap(),
            &|| output.constraints.discard_stage().unwrap(),
            &|| output.testbench.commit(&mut Vec::new()).unwrap(),
            &|| fs::rename(&first_staged, output.hdl_dir().join("d.v")).unwrap(),
            &|| output.hdl.commit(&mut Vec::new()).unwrap(),
        ];
        progress[..steps].iter().for_each(|step| step());

        assert_eq!(output.add_report("report", "").unwrap(), []);
        let (expected, fresh) = built(&new);
        fresh.add_report("report", "").unwrap();
        assert_eq!(tree(&root), tree(&expected), "after {steps} steps");
    }
}

#[cfg(unix)]
#[test]
fn neither_a_record_nor_a_link_leads_outside() {
    let (root, output) = built(&design("old", &[]));
    let outside = root.path().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("file"), "mine").unwrap();
    std::os::unix::fs::symlink(&outside, output.hdl_dir().join("link")).unwrap();
    std::os::unix::fs::symlink(outside.join("file"), output.hdl_dir().join("alias.v")).unwrap();
    let names = ["../../outside/file", &format!("{}/file", outside.display()), "link/file", "alias.v"];
    let lines = names.map(|name| format!("{:032x} build {name}\n", record::hash(b"mine")));
    fs::write(output.hdl_dir().join(record::FILE), lines.concat() + "nonsense\n").unwrap();

    let moved = output.write(&design("old", &["alias.v", "link/new.v"])).unwrap();
    assert_eq!(moved.len(), 2);
    assert_eq!(tree(&outside), BTreeMap::from([("file".into(), "mine".to_owned())]));
    assert!(Output::new(root.path(), "..").is_err() && Output::new(root.path(), "a/b").is_err());
}

#[test]
fn a_report_lasts_as_long_as_its_verilog() {
    let mut files = design("old", &["manifest.json"]);
    let (_root, output) = built(&files);
    output.add_report("synth.json", "first").unwrap();
    assert_eq!(output.add_report("synth.json", "second").unwrap(), []);
    assert!(output.add_report("d.v", "not a report").is_err());

    files.hdl[1].1 += " changed";
    output.write(&files).unwrap();
    assert_eq!(read(&output, "synth.json").unwrap(), "second");

    files.hdl[0].1 += " changed";
    output.write(&files).unwrap();
    assert_eq!(read(&output, "synth.json"), None);

    fs::write(output.hdl_dir().join("d.v"), "edited").unwrap();
    output.add_report("synth.json", "on the edited Verilog").unwrap();
    output.write(&files).unwrap();
    assert_eq!(read(&output, "synth.json"), None);
}

#[cfg(unix)]
#[test]
fn builds_at_the_same_time_take_turns() {
    let (root, output) = built(&design("0", &[]));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (output, files) = (&output, design(&thread.to_string(), &[]));
            scope.spawn(move || (0..25).for_each(|_| assert_eq!(output.write(&files).unwrap(), [])));
        }
    });
    let winner = read(&output, "d.v").unwrap().replace("d.v for ", "");
    assert_eq!(tree(&root), tree(&built(&design(&winner, &[])).0));
}
