//! Journals over logs that are long, damaged or made up.

use std::sync::Arc;

use serde_json::json;

use super::{
    record::{Place, Record, RecordError, VERSION, pack},
    recovery::rebuild,
    storage::Log,
    *,
};
use crate::{
    fuzz,
    identity::{Access, PlayerId, Secret},
    model::RoomId,
    room::{Change, Document},
    world::{Stage, World},
};

fn room() -> RoomId {
    "room".parse().unwrap()
}

fn edit(seq: u32) -> Change {
    let rune = json!({ "kind": "chance", "at": [seq, 0], "settings": { "odds": [1, 3] } });
    let ops = json!([
        { "op": "add-rune", "id": format!("r{}", seq % 50), "rune": rune },
        { "op": "paint", "at": [seq % 9, 1], "tile": { "kind": "wall" } },
    ]);
    let id = json!({ "stream": "s", "seq": seq });
    let edit = json!({ "id": id, "level": "crossing", "design": "main", "ops": ops });
    Change::Edit(serde_json::from_value(edit).unwrap())
}

struct Rig {
    storage: Arc<Memory>,
    journal: Journal,
    document: Document,
}

impl Rig {
    /// A room with this many edits, of which edit `n` is record `n + 1`.
    async fn new(edits: u32) -> Self {
        let storage = Arc::new(Memory::default());
        let access = Access::new(PlayerId::of(&Secret::random()).unwrap());
        let stage = Stage::new(World::base(), &"crossing".parse().unwrap()).unwrap();
        let document = Document::new("Glade".into(), &stage, access);
        Journal::create(&*storage, &room(), &document).await.unwrap();
        let (journal, ..) = Journal::open(storage.clone(), room()).await.unwrap();
        let mut rig = Self { storage, journal, document };
        for seq in 1..=edits {
            rig.save(edit(seq)).await;
        }
        rig
    }

    async fn save(&mut self, change: Change) {
        self.document.apply(&change).unwrap();
        self.journal.append(&[change], Vec::new()).await.unwrap();
        self.journal.appended();
        if let Some(checkpoint) = self.journal.checkpoint(&self.document) {
            checkpoint.await.unwrap();
        }
    }

    async fn log(&self) -> Log {
        self.storage.load(&room()).await.unwrap()
    }

    async fn reopen(&mut self) -> Result<Option<Recovery>, OpenError> {
        let recovery;
        (self.journal, self.document, recovery) =
            Journal::open(self.storage.clone(), room()).await?;
        Ok(recovery)
    }

    fn tamper(&self, change: impl FnOnce(&mut Log)) {
        self.storage.tamper(&room(), change);
    }
}

#[tokio::test]
async fn a_long_log_is_folded_and_opens_as_the_same_room() {
    let mut rig = Rig::new(1_500).await;
    let before = rig.document.clone();
    assert!(rig.log().await.records.len() < 700);
    assert_eq!(rig.reopen().await, Ok(None));
    assert_eq!(rig.document, before);
}

#[tokio::test]
async fn a_damaged_or_missing_change_is_set_aside_with_those_after_it() {
    type Damage = fn(&mut Log);
    let damages: [(Damage, &str); 3] = [
        (|log| log.records[3].1[20] ^= 1, "its checksum is wrong"),
        (|log| log.records[3].1.clear(), "it is cut short"),
        (|log| drop(log.records.remove(3)), "it is missing"),
    ];
    for (damage, cause) in damages {
        let mut rig = Rig::new(5).await;
        rig.tamper(damage);
        let Log { mut records, checkpoint } = rig.log().await;
        let report = rig.reopen().await.unwrap().unwrap().to_string();
        let start = format!(
            "Record 4 of this room's saves is damaged: {cause}. It was set aside with the 2 after it"
        );
        assert!(report.starts_with(&start), "{report}");
        assert_eq!(rig.document.revision(), 2);
        records.extend(checkpoint);
        assert_eq!(rig.storage.set_aside(&room()).await, Ok(records));

        rig.save(edit(9)).await;
        assert_eq!(rig.reopen().await, Ok(None));
        assert_eq!(rig.document.revision(), 3);
    }
}

#[tokio::test]
async fn going_back_brings_back_no_link_that_a_good_record_renewed() {
    let mut rig = Rig::new(2).await;
    let (before, mut access) = (rig.document.access.clone(), rig.document.access.clone());
    access.edit = Secret::random();
    for change in [Change::Access(access.clone()), edit(3), Change::List(true)] {
        rig.save(change).await;
    }
    rig.tamper(|log| log.records[2].1[20] ^= 1);
    rig.reopen().await.unwrap();
    assert_ne!(access, before);
    assert_eq!((rig.document.revision(), &rig.document.access), (1, &access));
    assert!(rig.document.listed);
}

#[tokio::test]
async fn damage_to_either_generation_alone_loses_nothing() {
    let damages: [fn(&mut Log); 4] = [
        |log| log.checkpoint.as_mut().unwrap().1[30] ^= 1,
        |log| log.checkpoint = None,
        |log| log.records[0].1[30] ^= 1,
        |log| log.records[1].1[30] ^= 1,
    ];
    for (damage, edits) in
        damages.map(|it| (it, 700)).into_iter().chain([(damages[0], 3), (damages[2], 3)])
    {
        let mut rig = Rig::new(edits).await;
        let before = rig.document.clone();
        rig.tamper(damage);
        assert!(!rig.reopen().await.unwrap().unwrap().is_a_loss());
        assert_eq!(rig.document, before);
        assert_eq!(rig.reopen().await, Ok(None));
    }
}

#[tokio::test]
async fn with_nothing_good_or_anything_newer_a_room_is_refused_untouched() {
    let mut rig = Rig::new(3).await;
    rig.tamper(|log| {
        log.records[1].1[20] ^= 1;
        log.records[3].1 = Place::Record(&room(), 4).seal(VERSION + 1, b"anything");
    });
    let before = rig.log().await;
    assert_eq!(rig.reopen().await, Err(OpenError::Record(4, RecordError::Newer(VERSION + 1))));
    assert_eq!(rig.log().await, before);

    let mut rig = Rig::new(3).await;
    rig.tamper(|log| {
        [&mut log.records[0], log.checkpoint.as_mut().unwrap()]
            .into_iter()
            .for_each(|it| it.1[20] ^= 1)
    });
    let before = rig.log().await;
    let error = rig.reopen().await.unwrap_err();
    assert_eq!(error.to_string(), "record 1 of its saves is damaged: its checksum is wrong");
    assert_eq!(rig.log().await, before);
}

#[tokio::test]
async fn on_a_full_disk_a_damaged_room_waits_unharmed_and_a_sound_one_opens() {
    let mut rig = Rig::new(3).await;
    rig.storage.set_fault(Some(Fault::Full));
    assert_eq!(rig.reopen().await, Ok(None));
    rig.tamper(|log| log.records[3].1[20] ^= 1);
    let before = rig.log().await;
    assert!(matches!(rig.reopen().await, Err(OpenError::Storage(_))));
    assert_eq!(rig.log().await, before);
    rig.storage.set_fault(None);
    assert!(rig.reopen().await.unwrap().unwrap().is_a_loss());
}

#[tokio::test]
async fn an_attachment_is_read_as_it_was_written_or_reported() {
    let rig = Rig::new(0).await;
    rig.journal.attach(vec![Attachment::new("card", &(7, "Glade"))]).await.unwrap();
    let card = (7_u8, "Glade".to_owned());
    assert_eq!(rig.journal.attachment("card").await, Ok(Some(card.clone())));
    assert_eq!(Attachment::list(&*rig.storage, "card", 9).await, Ok(vec![(room(), card)]));
    assert_eq!(rig.journal.attachment::<u8>("other").await, Ok(None));

    let rubbish = vec![("card".to_owned(), Some(vec![0; 40]))];
    rig.storage.write(&room(), storage::Write::Attach, rubbish).await.unwrap();
    let error = rig.journal.attachment::<u8>("card").await.unwrap_err();
    assert_eq!(error.to_string(), "`card` in the room's saves is damaged: its checksum is wrong");
    assert_eq!(Attachment::list::<u8>(&*rig.storage, "card", 9).await, Ok(vec![]));
}

#[tokio::test]
async fn no_bytes_in_a_record_or_an_attachment_panic_even_under_a_right_checksum() {
    let (rig, room) = (Rig::new(3).await, room());
    let sound = rig.log().await;
    let whole = pack(&Record::Whole(Box::new(rig.document.clone())));
    let changes =
        pack(&Record::Changes(vec![edit(7), Change::Visit("meadow".parse().unwrap())].into()));
    let opens_with = |index: usize, bytes: Vec<u8>| {
        let mut log = sound.clone();
        log.records[index].1 = bytes;
        log.checkpoint = Some(log.records[0].clone());
        rebuild(&room, &log).is_ok_and(|(document, recovery)| {
            std::hint::black_box(document.work().design());
            recovery.is_none()
        })
    };
    for (index, body) in [(0, &whole), (2, &changes)] {
        let place = Place::Record(&room, index as u64 + 1);
        fuzz::check(&[place.seal(VERSION, body)], 300, |bytes| opens_with(index, bytes.into()));
        fuzz::check(&[body], 2_000, |body| opens_with(index, place.seal(VERSION, body)));
    }
    let (place, design) = (Place::Attachment(&room, "a"), rig.document.work().design());
    let reads = |bytes: &[u8]| place.decode::<crate::model::Design>(bytes).is_ok();
    fuzz::check(&[place.encode(design)], 300, reads);
    fuzz::check(&[pack(design)], 1_000, |body| reads(&place.seal(VERSION, body)));
}
