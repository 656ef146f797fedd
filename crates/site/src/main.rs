//! `cargo run -p lastmove-site -- FOLDER` writes the page as static files. It needs the target
//! `wasm32-unknown-unknown`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "site";
/// The parts of the WebAssembly.
const PARTS: [&str; 2] = ["solver", "writer"];

/// Writes the solver and the page's files into a folder.
fn build(folder: &Path) -> Result<(), Box<dyn Error>> {
    let compiled = compile_parts()?;
    for part in PARTS {
        write_bindings(&compiled.join(part).with_extension("wasm"), folder)?;
    }
    let www = Path::new(CRATE_FOLDER).join("../page/www");
    copy_page_files(&www, folder)?;
    // The files of `browser` take the place of those that ask a server.
    copy_page_files(&www.join("browser"), folder)
}

/// Compiles the parts to WebAssembly, and returns the folder that has them.
fn compile_parts() -> Result<PathBuf, Box<dyn Error>> {
    let target_folder = Path::new(CRATE_FOLDER).join("../../target/site");
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(CRATE_FOLDER)
        .args(["build", "--locked", "--examples"])
        .args(["--target", TARGET, "--profile", PROFILE])
        .arg("--target-dir")
        .arg(&target_folder)
        .status()?;
    if !status.success() {
        return Err(format!(
            "the solver was not built; if the target is missing, run `rustup target add {TARGET}`"
        )
        .into());
    }
    Ok(target_folder.join(TARGET).join(PROFILE).join("examples"))
}

/// Writes one part into a folder, with the JavaScript that calls it.
fn write_bindings(part: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings
        .input_path(part)
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}

/// Copies the HTML, CSS and scripts that lie directly in `source`, but for the configuration of tools.
fn copy_page_files(source: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    const ENDINGS: [&str; 3] = [".html", ".css", ".js"];
    for file in fs::read_dir(source)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.ends_with(".config.js") {
            fs::copy(file.path(), folder.join(name))?;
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
    if let Err(error) = built {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
