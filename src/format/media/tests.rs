use super::Medium;
use crate::fuzz;

fn said(path: &str, bytes: &[u8]) -> Option<String> {
    Medium::of(path).unwrap().check(path, bytes).err().map(|problem| problem.to_string())
}

fn png() -> Vec<u8> {
    let chunk = |body: &[u8]| {
        let length = (body.len() as u32 - 4).to_be_bytes();
        [&length, body, &crc32fast::hash(body).to_be_bytes()].concat()
    };
    let header = chunk(b"IHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0");
    let pixel = chunk(b"IDAT\x78\x9c\x63\x60\0\0\0\x02\0\x01");
    [b"\x89PNG\r\n\x1a\n".into(), header, pixel, chunk(b"IEND")].concat()
}

/// The outer structure of each format, with nothing to spare at the end.
fn samples() -> [(&'static str, Vec<u8>); 8] {
    let page = |position: u8| [b"OggS\0\0", &[position][..], &[0; 19], b"\x01\x03abc"].concat();
    [
        ("a.svg", b"<svg xmlns='http://www.w3.org/2000/svg'><g/></svg>".into()),
        ("a.PNG", png()),
        ("a.jpg", b"\xff\xd8\xff\xe1\0\x06\xff\xda\xff\xd9\xff\xda\0\x02ab\xff\0\xff\xd9".into()),
        ("a.webp", b"RIFF\x0e\0\0\0WEBPVP8L\x02\0\0\0ab".into()),
        ("a.gif", b"GIF89a\x01\0\x01\0\x80\0\0rgbrgb,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0".into()),
        ("a.wav", b"RIFF\0\0\0\0WAVEfmt \x01\0\0\0a\0data\x02\0\0\0ab".into()),
        ("a.ogg", [page(0), page(9)].concat()),
        // At 128 kbit/s and 44,100 Hz, a frame has 417 bytes.
        ("a.mp3", [&b"ID3\x04\0\0\0\0\0\x02ab\xff\xfb\x90"[..], &[0; 414]].concat()),
    ]
}

#[test]
fn a_whole_file_passes_and_no_part_of_it_does() {
    for (path, bytes) in samples() {
        assert_eq!(said(path, &bytes), None);
        for length in 0..bytes.len() {
            assert!(said(path, &bytes[..length]).is_some(), "{length} bytes of {path}");
        }
        assert!(said(path, b"<!doctype html><p>Not found").is_some(), "{path}");
    }
}

#[test]
fn a_png_notices_each_wrong_byte() {
    for (at, mask) in (0..png().len()).flat_map(|at| [(at, 1), (at, 0x80), (at, 0xff)]) {
        let mut bytes = png();
        bytes[at] ^= mask;
        assert!(said("a.png", &bytes).is_some(), "byte {at}");
    }
}

#[test]
fn any_bytes_pass_or_are_refused() {
    let entities = b"<?xml version='1.0' encoding='latin1'?><!DOCTYPE svg [<!ENTITY a 'x'>\
        <!ENTITY b '&a;&a;&a;'>]><svg xmlns='http://www.w3.org/2000/svg' id='&b;'>&b;</svg>";
    for (path, bytes) in samples().into_iter().chain([("a.svg", entities.into())]) {
        fuzz::check(&[bytes], 1_000, |bytes| said(path, bytes).is_none());
    }
}

#[test]
fn entities_cannot_make_a_small_svg_huge() {
    let long = "x".repeat(50_000);
    for (entities, uses) in [
        (format!("<!ENTITY a '{long}'>"), 5_000),
        (format!("<!ENTITY a \"'<!ENTITY {long}\">"), 5_000),
        (format!("<!ENTITY b '{long}'><!ENTITY a '{}'>", "&b;".repeat(200)), 25),
    ] {
        let body = "<g id='&a;'/>".repeat(uses);
        let svg = format!("<!DOCTYPE svg [{entities}]><svg>{body}</svg>");
        let check = || assert!(said("a.svg", svg.as_bytes()).unwrap().contains("entities"));
        assert!(fuzz::peak(check) < 1 << 20);
    }
}

#[test]
fn a_broken_svg_is_told_with_its_line() {
    const OPEN: &str = "<svg xmlns='http://www.w3.org/2000/svg'>";
    for (text, expected) in [
        ("", "a.svg: this file is empty"),
        ("<!-- é -->\n<svg/>", "a.svg:2:1: browsers won't show this picture"),
        ("<html/>", "a.svg:1:1: this picture begins with `<html>`"),
        (&format!("{OPEN}\n<g/>\n"), "a.svg:2:4: this picture is cut short"),
        (&format!("{OPEN}\n<g>\n</svg>"), "a.svg:3:1: this picture is not well-formed XML"),
        (&format!("{OPEN}\n<use xlink:href='#a'/></svg>"), "a.svg:2:1: this picture is not well"),
    ] {
        let said = said("a.svg", text.as_bytes()).unwrap();
        assert!(said.starts_with(expected), "{said}");
    }
}

#[test]
fn what_browsers_accept_is_accepted() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg'/>";
    let wide = format!("\u{feff}{svg}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (path, bytes) in [
        ("a.svg", wide),
        ("a.svg", [b"<?xml version='1.0' encoding='latin1'?><!--\xe9-->", svg.as_bytes()].concat()),
        (
            "a.svg",
            b"<!DOCTYPE svg [<!ENTITY n 'http://www.w3.org/2000/svg'>]><svg xmlns='&n;'/>".into(),
        ),
        (
            "a.svg",
            svg.replace("/>", &format!(">{}{}</svg>", "<g>".repeat(50_000), "</g>".repeat(50_000)))
                .into(),
        ),
        ("a.jpg", png()),
        ("a.gif", [&samples()[4].1[..], b";"].concat()),
        ("a.wav", b"RIFF\xff\xff\xff\xffWAVEfmt \0\0\0\0data\xff\xff\xff\xffab".into()),
    ] {
        assert_eq!(said(path, &bytes), None);
    }
}
