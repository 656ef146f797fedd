//! `cargo run -p lastmove-site -- FOLDER` writes the page as static files. It needs the target
//! `wasm32-unknown-unknown`.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "site";
/// What compiled code keeps in memory of its stack. The browser's own stack runs out sooner.
const STACK: &str = "-Clink-arg=-zstack-size=16777216";
/// The profile inherits each crate's own level of optimisation from `release`. This makes all of them small.
const FOR_SIZE: &str = "-Copt-level=z";

fn build(folder: &Path) -> Result<(), Box<dyn Error>> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (www, built) = (own.join("../page/www"), own.join("../../target/site"));
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.env("RUSTFLAGS", FOR_SIZE).current_dir(own).args([
        "rustc",
        "--locked",
        "--lib",
        "--target",
        TARGET,
        "--profile",
        PROFILE,
        "--target-dir",
    ]);
    if !cargo.arg(&built).args(["--", STACK]).status()?.success() {
        return Err(format!(
            "the solver was not built; if the target is missing, run `rustup target add {TARGET}`"
        )
        .into());
    }
    let solver = built.join(TARGET).join(PROFILE).join("solver.wasm");
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings
        .input_path(solver)
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)?;
    // The files of `browser` take the place of those that ask a server.
    for source in [www.clone(), www.join("browser")] {
        for file in fs::read_dir(source)? {
            let (file, kinds) = (file?, [".html", ".css", ".js"]);
            let name = file.file_name().to_string_lossy().into_owned();
            if kinds.iter().any(|kind| name.ends_with(kind)) && !name.ends_with(".config.js") {
                fs::copy(file.path(), folder.join(name))?;
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args().skip(1));
    let built = match &arguments[..] {
        [folder] if !folder.starts_with('-') => build(Path::new(folder)),
        _ => Err("name the folder to write, as in `cargo run -p lastmove-site -- site`".into()),
    };
    built.map_or_else(
        |error| (eprintln!("error: {error}"), ExitCode::FAILURE).1,
        |()| ExitCode::SUCCESS,
    )
}
