//! Runs the work of one request on a thread of its own, within limits, for as long as it is wanted.

use lastmove::Budget;
use std::sync::Arc;
use tokio::sync::{Semaphore, oneshot};

/// So many requests are worked on at once, and the others wait. Each has a budget of its own, so this bounds their sum.
static THREADS: Semaphore = Semaphore::const_new(6);

/// Does the work on a new thread, once it has its turn. `None` if the thread did not start, or panicked.
///
/// The server drops this future when the browser gives up the request, and that cancels the budget.
pub async fn run<T: Send + 'static>(work: impl FnOnce(&Budget) -> T + Send + 'static) -> Option<T> {
    let permit = THREADS.acquire().await.ok()?;
    // This lives exactly as long as the future.
    let wanted = Arc::new(());
    let watch = Arc::downgrade(&wanted);
    let budget = lastmove_page::budget(move || watch.strong_count() == 0);
    let (sender, receiver) = oneshot::channel();
    let work_and_send = move || {
        // Nobody receives the result of work that was given up.
        let _ = sender.send(work(&budget));
        drop(permit);
    };
    let thread = std::thread::Builder::new().stack_size(crate::STACK);
    thread.spawn(work_and_send).ok()?;
    receiver.await.ok()
}

#[cfg(test)]
mod tests {
    use lastmove::{ErrorKind, Game, Quantity};
    use std::io::Write;

    #[test]
    fn work_ends_when_the_browser_hangs_up() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let (sender, events) = std::sync::mpsc::channel();
        let mut browser = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let open_game = async move || {
            let work = move |budget: &lastmove::Budget| {
                sender.send(None).unwrap();
                let stopped = Game::parse("0.6")
                    .unwrap()
                    .prove(Quantity::Values, budget)
                    .unwrap_err();
                sender.send(Some(stopped.kind())).unwrap();
            };
            super::run(work).await.unwrap()
        };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(async {
                    listener.set_nonblocking(true).unwrap();
                    let router = axum::Router::new().route("/", axum::routing::get(open_game));
                    axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await
                })
        });
        browser
            .write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            .unwrap();
        assert_eq!(events.recv(), Ok(None));
        drop(browser);
        assert_eq!(events.recv(), Ok(Some(ErrorKind::Cancelled)));
    }
}
