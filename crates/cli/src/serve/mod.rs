//! The server of the web page. It listens on 127.0.0.1, and answers only its own page.

mod work;

use crate::Failure;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use lastmove_page::{About, FILES, Question, SERVER_ENGINE};
use std::io::Write;
use std::net::Ipv4Addr;

const MAX_REQUEST: usize = 128 << 10;
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'";

/// For the text of a certificate.
const MAX_CERTIFICATE: usize = 8 << 20;

pub fn serve(port: u16, out: &mut dyn Write) -> Result<(), Failure> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
            Failure::Input(format!("cannot listen on port {port}: {error}; choose another with --port, or 0 for any"))
        })?;
        let port = listener.local_addr()?.port();
        writeln!(out, "Open http://127.0.0.1:{port}/ in a browser. Ctrl-C stops the server.")?;
        out.flush()?;
        Ok(axum::serve(listener, router(port)).await?)
    })
}

fn router(port: u16) -> Router {
    let file = |router: Router, (name, text): (&str, &'static str)| {
        let kind = name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .replace("js", "javascript");
        let path = format!("/{}", name.trim_start_matches("index.html"));
        router.route(
            &path,
            get((
                [(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))],
                text,
            )),
        )
    };
    let long = |question| {
        post(move |about| answer(Path(question), about))
            .layer(DefaultBodyLimit::max(MAX_CERTIFICATE))
    };
    (FILES
        .iter()
        .copied()
        .chain([("engine.js", SERVER_ENGINE)])
        .fold(Router::new(), file))
    .route(
        "/page/{question}",
        post(answer).layer(DefaultBodyLimit::max(MAX_REQUEST)),
    )
    .route("/page/check", long(Question::Check))
    .route("/page/proof", long(Question::Proof))
    .layer(middleware::from_fn_with_state(port, guard))
}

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

/// Another site could reach this port through the user's browser, under its own name or from its own page.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let address = value
            .to_str()
            .ok()
            .and_then(|value| value.strip_prefix(scheme))
            .unwrap_or_default();
        let (host, given) = address.split_once(':').unwrap_or((address, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let headers = request.headers();
    if !headers
        .get(header::HOST)
        .is_some_and(|host| is_own(host, ""))
        || !headers
            .get_all(header::ORIGIN)
            .iter()
            .all(|origin| is_own(origin, "http://"))
    {
        let refusal =
            format!("This server answers only its own page, at http://127.0.0.1:{port}/.");
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, next.run(request).await).into_response()
}
