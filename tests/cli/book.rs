//! `book`.

use std::process::Command;

use crate::check::ROOKS;
use crate::desk::Desk;

const UNRULY: &str = "# <script>alert(1)</script> & co
#
# <script>alert(2)</script>
board 2 by 2 by 2 piece L[\"<>\"] = rook
require \"</pre><script>\": count(l) == 1 for l in L
claim \"<script>\": total is 56 printed 28
";

fn written() -> Desk {
    let desk = Desk::new();
    desk.write("my puzzles/rooks.puzzle", ROOKS);
    desk.write("my puzzles/more/Rooks.puzzle", &ROOKS.replace("Two rooks", "A copy"));
    desk.write("my puzzles/index #.puzzle", UNRULY);
    desk.run("book 'my puzzles' -o 'my site' --gallery-time 60")
        .exits(0)
        .prints("3 models, 7 claims: 7 hold");
    desk
}

fn pages(desk: &Desk) -> Vec<String> {
    let names = desk
        .path("my site")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".html")).collect()
}

#[test]
fn every_model_has_a_page_on_which_links_work_and_words_stay_text() {
    let desk = written();
    assert_eq!(pages(&desk).len(), 3 + 2);
    for page in pages(&desk) {
        let html = desk.read(&format!("my site/{page}"));
        assert!(!html.contains("<script"), "{page}");
        for link in [" href=\"", " src=\""].iter().flat_map(|attribute| html.split(attribute).skip(1)) {
            let link = link[..link.find('"').unwrap()].replace("&#x2f;", "/");
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = desk.read(&format!("my site/{}", if file.is_empty() { &page } else { file }));
            assert!(anchor.is_empty() || target.contains(&format!("id=\"{anchor}\"")), "{page}: {link}");
        }
    }
    assert!(desk.read("my site/index.html").contains("&lt;script&gt;alert(1)"));
    assert_eq!(desk.read("my site/errata.html").matches("<del>36</del>").count(), 2);
}

#[test]
fn a_gallery_shows_each_class() {
    let desk = Desk::new();
    desk.write("q.puzzle", "board 8 by 8 piece Q = queen require count(Q) == 8 and peaceful(Q)");
    desk.run("book q.puzzle -o site --gallery-time 60").exits(0);
    let page = desk.read("site/q.html");
    assert!(
        page.contains("92 solutions in 12 classes.")
            && page.contains("<span class=\"keyword\">require</span>")
    );
    assert_eq!(page.matches("<figure>").count(), 12);
}

#[test]
fn a_claim_that_fails_or_was_not_checked_is_marked_and_is_no_erratum() {
    let desk = Desk::with(&ROOKS.replace("is 18", "is 19"));
    for (options, status, verdict) in [
        ("--time-limit 0", 3, "verdict unchecked"),
        ("", 1, "verdict fails"),
        // A run that is cut short leaves an earlier book alone.
        ("--time-limit 0", 3, "verdict fails"),
    ] {
        desk.run(&format!("book m.puzzle -o site {options}")).exits(status);
        assert!(desk.read("site/m.html").contains(verdict));
        assert!(!desk.read("site/errata.html").contains("<del>"));
    }
}

/// Shows each page in frames of two widths, and reports on its pictures, its style and its width.
const INSPECTOR: &str =
    "<script>onload = () => document.body.textContent = Array.from(frames, ({document}) => {
    const page = document.documentElement;
    const drawn = [...document.images].every(image => image.naturalWidth > 0);
    const styled = document.defaultView.getComputedStyle(document.body).maxWidth != 'none';
    return drawn && styled && page.scrollWidth <= page.clientWidth ? '[' + 'good]' : document.URL;
}).join()</script>";

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_every_picture_loads_and_no_page_is_wider_than_the_screen() {
    let desk = written();
    let frame = |page: &String| {
        [360, 1280].map(|width| format!("<iframe width={width} src='my site/{page}'></iframe>"))
    };
    let frames: Vec<String> = pages(&desk).iter().flat_map(frame).collect();
    desk.write("inspect.html", &format!("<body>{}{INSPECTOR}", frames.concat()));
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            "--allow-file-access-from-files",
        ])
        .arg(format!("--user-data-dir={}", desk.path("profile").display()))
        .arg("--dump-dom")
        .arg(desk.path("inspect.html"))
        .output()
        .expect("this test needs Chromium: apt-get install chromium");
    let report = String::from_utf8_lossy(&output.stdout);
    assert_eq!(report.matches("[good]").count(), frames.len(), "{report}");
}

#[test]
fn a_book_that_cannot_be_finished_changes_no_page() {
    let desk = Desk::with(ROOKS);
    desk.run("book m.puzzle -o site").exits(0);
    let page = desk.read("site/m.html");
    std::fs::remove_file(desk.path("site/errata.html")).unwrap();
    desk.write("site/errata.html/in the way", "");
    desk.run("book m.puzzle -o site --title Another").exits(2).complains("errata.html");
    assert_eq!(desk.read("site/m.html"), page);

    desk.write("own/index.html", "mine");
    desk.run("book m.puzzle -o own").exits(2).complains("is in the way");
    assert_eq!(desk.read("own/index.html"), "mine");
}

#[test]
fn a_model_that_is_only_cases_has_their_galleries() {
    let desk = Desk::with("case small { board 2 by 1 piece P }");
    desk.run("book m.puzzle -o site").exits(0);
    assert!(desk.read("site/m.html").contains("<img"));
}

#[test]
fn no_file_of_the_users_is_replaced_in_a_new_folder_or_an_earlier_book() {
    let desk = Desk::with("board 1 by 1 piece P");
    desk.run("book m.puzzle -o earlier").exits(0);
    for name in ["style.css", "m.html", "errata.html", "boards/m.1.1.svg"] {
        let ours = desk.read(&format!("earlier/{name}"));
        for folder in ["earlier".to_owned(), format!("new-{}", name.len())] {
            desk.write(&format!("{folder}/{name}"), "mine");
            desk.run(&format!("book m.puzzle -o {folder}"))
                .exits(2)
                .complains(name)
                .complains("is in the way");
            assert_eq!(desk.read(&format!("{folder}/{name}")), "mine");
        }
        desk.write(&format!("earlier/{name}"), &ours);
    }
    desk.run("book m.puzzle -o earlier").exits(0);
}
