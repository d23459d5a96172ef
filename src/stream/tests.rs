//! Decoding, positions and faults, on readers and writers that no Prolog program can make.

use std::sync::{Arc, Mutex};

use super::*;

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle(Cursor<Vec<u8>>, fastrand::Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..self.1.usize(1..6)])
    }
}

fn trickling(bytes: &[u8], seed: u64) -> Stream {
    let reader = Trickle(Cursor::new(bytes.into()), fastrand::Rng::with_seed(seed));
    standard_input(Source::Reader(Box::new(reader)), &Meter::default())
}

/// The text, and the line and column of each bad byte.
fn read_all(stream: &mut Stream) -> (String, Vec<(usize, usize)>) {
    let (mut text, mut places) = (String::new(), Vec::new());
    loop {
        text += stream.buffered();
        stream.consume(stream.buffered().len());
        match stream.fill() {
            Ok(true) => {}
            Ok(false) => return (text, places),
            Err(StreamError::BadByte { position, .. }) => {
                places.push((position.line, position.column));
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn any_bytes_in_any_pieces_decode_as_they_do_whole() {
    const MARKS: [&[u8]; 4] = [b"", b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    const BYTES: &[u8] = b"a\r\n\r\n\0\0\xC3\xA9\xEF\xBB\xBF\xBD\xF0\x9F\x98\x80\xD8\xDC\xFF\xFE";
    for seed in 0..20_000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = MARKS[random.usize(..MARKS.len())].to_vec();
        bytes.extend((0..random.usize(..24)).map(|_| BYTES[random.usize(..BYTES.len())]));
        let mut stream = trickling(&bytes, seed);
        let expected = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
        assert_eq!(read_all(&mut stream).0, expected, "{bytes:x?}");
        assert_eq!(stream.position().bytes, bytes.len(), "{bytes:x?}");
    }
}

#[test]
fn encodings_of_several_bytes_decode_in_pieces_and_count_them() {
    const BYTES: &[u8] = b"a09\r\n\r\n\x81\x88\x62\x8E\x8F\x94\xA1\xA4\xB0\xE0\xFE\xFF\x1B$(B";
    for seed in 0..20_000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let labels = ["shift_jis", "euc-jp", "euc-kr", "big5", "gb18030", "iso-2022-jp"];
        let encoding = Encoding::from_name(labels[random.usize(..labels.len())]).unwrap();
        let mut bytes = b"a".to_vec();
        bytes.extend((0..random.usize(..16)).map(|_| BYTES[random.usize(..BYTES.len())]));
        let mut stream = trickling(&bytes, seed);
        stream.set_encoding(encoding);
        let (text, faults) = read_all(&mut stream);
        let expected = encoding.decode(&bytes).map(|it| it.replace("\r\n", "\n"));
        assert_eq!(faults.is_empty().then_some(text), expected, "{encoding:?} {bytes:x?}");
        assert!(stream.buffered_bytes().is_empty(), "{encoding:?} {bytes:x?}");
        assert!(stream.position().bytes == bytes.len() || bytes.ends_with(b"B"), "{bytes:x?}");
    }
}

#[test]
fn a_bad_byte_has_a_place_and_reading_goes_on() {
    let (text, places) = read_all(&mut trickling(b"ok\r\nZ\xFCrich\n", 1));
    assert_eq!((text.as_str(), places), ("ok\nZ\u{FFFD}rich\n", vec![(2, 1)]));
}

#[test]
fn the_encoding_changes_from_the_next_character() {
    let mut streams = Streams::new();
    streams.set_standard_input(Box::new(&b"\xC3\xA9\r\n\xC3\xA9\xFC"[..]));
    let stream = streams.get_mut(StreamId::USER_INPUT).unwrap();
    stream.fill().unwrap();
    stream.consume("é\n".len());
    stream.set_encoding(Encoding::Latin1);
    assert_eq!(read_all(stream), ("Ã©ü".into(), vec![]));
}

#[derive(Clone, Default)]
struct Disk(Arc<Mutex<Vec<u8>>>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut contents = self.0.lock().unwrap();
        match bytes.len().min(8 - contents.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            room => contents.write(&bytes[..room]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn standard_output_comes_before_a_later_message_and_a_failed_flush_is_reported() {
    let (mut streams, disk) = (Streams::new(), Disk::default());
    streams.set_standard_output(Box::new(disk.clone()), false);
    streams.set_standard_error(Box::new(disk.clone()));
    for (id, text) in [(1, "out"), (2, "err"), (1, "more")] {
        streams.get_mut(StreamId(id)).unwrap().write_str(text).unwrap();
    }
    assert_eq!(streams.flush_all().unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(*disk.0.lock().unwrap(), b"outerrmo");
    assert!(streams.flush_all().is_ok());
}

#[test]
fn memory_is_counted_until_it_is_given_back() {
    let mut streams = Streams::new();
    let (idle, text) = (streams.bytes(), "x".repeat(100_000));
    streams.capture_output();
    streams.get_mut(StreamId::USER_OUTPUT).unwrap().write_str(&text).unwrap();
    let id = streams.open_text(text.clone());
    assert!(streams.bytes() >= idle + 2 * text.len());
    assert_eq!(streams.fork().take_output(), "");
    assert_eq!(streams.take_output(), text);
    streams.close(id).unwrap();
    assert_eq!(streams.bytes(), idle);
}
