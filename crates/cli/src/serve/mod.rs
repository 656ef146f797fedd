//! The server of the web page. It listens on 127.0.0.1, and answers only its own page.

mod work;

use crate::Failure;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use lastmove_page::{About, FILES, Question, SERVER_ENGINE};
use std::io::Write;
use std::net::Ipv4Addr;
use tokio::net::TcpListener;

/// Most questions hold only what was typed into the page, which is short.
const MAX_REQUEST_BYTES: usize = 128 << 10;
/// A question that holds a certificate needs more room.
const MAX_CERTIFICATE_BYTES: usize = 8 << 20;
/// The page loads nothing from elsewhere, and no other page may frame it.
const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'";

/// Prints the page's address, and serves it until the process is stopped. Port 0 stands for any that is free.
pub fn serve(port: u16, out: &mut dyn Write) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = listen(port).await?;
        let port = listener.local_addr()?.port();
        writeln!(
            out,
            "Open http://127.0.0.1:{port}/ in a browser. Ctrl-C stops the server."
        )?;
        out.flush()?;
        Ok(axum::serve(listener, router(port)).await?)
    })
}

async fn listen(port: u16) -> Result<TcpListener, Failure> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    listener.map_err(|error| {
        Failure::Input(format!(
            "cannot listen on port {port}: {error}; choose another with --port, or 0 for any"
        ))
    })
}

/// The page's files and its questions, all behind the [`guard`].
fn router(port: u16) -> Router {
    let mut router = Router::new();
    for (name, text) in FILES.iter().copied().chain([("engine.js", SERVER_ENGINE)]) {
        let path = format!("/{}", name.trim_start_matches("index.html"));
        let headers = [(header::CONTENT_TYPE, content_type(name))];
        router = router.route(&path, get((headers, text)));
    }
    let any_question = post(answer).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
    router
        .route("/page/{question}", any_question)
        .route("/page/check", certificate_route(Question::Check))
        .route("/page/proof", certificate_route(Question::Proof))
        .layer(middleware::from_fn_with_state(port, guard))
}

/// For a file of HTML, CSS or JavaScript.
fn content_type(file_name: &str) -> String {
    let ending = file_name.rsplit('.').next().unwrap_or_default();
    format!("text/{}; charset=utf-8", ending.replace("js", "javascript"))
}

/// Answers one question, with room for a certificate in the request.
fn certificate_route(question: Question) -> MethodRouter {
    post(move |about| answer(Path(question), about))
        .layer(DefaultBodyLimit::max(MAX_CERTIFICATE_BYTES))
}

/// Works out the reply to one of the page's questions.
async fn answer(Path(question): Path<Question>, Json(about): Json<About>) -> Response {
    match work::run(move |budget| lastmove_page::answer(question, &about, budget)).await {
        Some(reply) => Json(reply).into_response(),
        None => (
            StatusCode::INTERNAL_SERVER_ERROR,
            "The work on this request failed.",
        )
            .into_response(),
    }
}

/// Refuses a request that is not from our page, and adds the protective headers to the reply to any other. Another site
/// could reach this port through the user's browser, under its own name or from its own page.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_from_our_page(request.headers(), port) {
        let refusal =
            format!("This server answers only its own page, at http://127.0.0.1:{port}/.");
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Whether the request names this server as its host, and as each origin that it has.
fn is_from_our_page(headers: &HeaderMap, port: u16) -> bool {
    let Some(host) = headers.get(header::HOST) else {
        return false;
    };
    let mut origins = headers.get_all(header::ORIGIN).iter();
    is_our_address(host, "", port) && origins.all(|origin| is_our_address(origin, "http://", port))
}

/// Whether a header is `scheme`, and then this machine with this port.
fn is_our_address(value: &HeaderValue, scheme: &str, port: u16) -> bool {
    let Some(address) = value
        .to_str()
        .ok()
        .and_then(|text| text.strip_prefix(scheme))
    else {
        return false;
    };
    let (host, named_port) = address.split_once(':').unwrap_or((address, "80"));
    let is_local = host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost");
    is_local && named_port == port.to_string()
}
