//! Makes the rooms for a trial and sets them playing, and afterwards leaves nothing behind.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::timeout;

use super::{Plan, editing::rune_of, venue::Venue};
use crate::{
    format::TextFile,
    identity::Secret,
    model::{Design, Edit, EditId, LevelId, Op, WorldId},
    protocol::{
        ClientMessage, CloseCode, Hello, Imported, NewDesign, NewRoom, RoomMade, RunStatus,
        ServerMessage, Snapshot,
    },
    remote::{Dialer, Error, Web, blocking, connection::Connection, link::Pass, understand},
};

/// Rooms that are made or deleted at once.
const AT_ONCE: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);
const NAME: &str = "Load";

pub enum Place {
    /// Someone's room, whose run is left as it is.
    Room(Pass),
    New(NewRooms),
}

pub struct NewRooms {
    pub count: usize,
    /// With none, the server's first.
    pub world: Option<WorldId>,
    /// With none, the world's sandbox, or else its first level.
    pub level: Option<LevelId>,
    /// With TOML or a share code, in place of the level's starter.
    pub design: Option<TextFile>,
    /// Steps a second. At 0, the run is paused.
    pub speed: u32,
}

#[derive(Clone)]
enum Chore {
    Delete(Pass),
    /// The runes of so many editors.
    Sweep(Rc<Venue>, usize),
}

pub struct Steward {
    web: Web,
    dialer: Dialer,
    key: Secret,
    chores: RefCell<Vec<Chore>>,
    /// How each chore ended, by its place in `chores`.
    outcomes: RefCell<BTreeMap<usize, Result<(), Error>>>,
}

impl Steward {
    pub fn new(web: Web, dialer: Dialer) -> Self {
        let (chores, outcomes) = Default::default();
        Self { web, dialer, key: Secret::random(), chores, outcomes }
    }

    pub async fn open(&self, plan: &Plan) -> Result<Vec<Rc<Venue>>, Error> {
        match &plan.place {
            Place::Room(pass) => Ok(vec![self.borrow(pass, plan.editors).await?]),
            Place::New(rooms) => self.found(rooms).await,
        }
    }

    async fn ask<T: Send + 'static>(
        &self,
        request: impl FnOnce(Web) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let web = self.web.clone();
        blocking(move || request(web)).await
    }

    async fn borrow(&self, pass: &Pass, editors: usize) -> Result<Rc<Venue>, Error> {
        let mut visit =
            self.dialer.join(Hello { spectate: editors == 0, ..self.hello(pass) }).await?;
        let role = until(&mut visit, |message| match message {
            ServerMessage::Welcome(welcome) => Some(welcome.role),
            _ => None,
        });
        if !role.await?.may_edit() && editors > 0 {
            return Err(Error::Refused(
                "that link's token is for watching, so it seats no editors".into(),
            ));
        }
        let root = snapshot(&mut visit).await?.root;
        visit.close().await;
        let venue =
            Rc::new(Venue::new(pass.clone(), self.ask(move |web| web.any_rune(root)).await?));
        self.chores
            .borrow_mut()
            .extend((editors > 0).then(|| Chore::Sweep(venue.clone(), editors)));
        Ok(venue)
    }

    async fn found(&self, rooms: &NewRooms) -> Result<Vec<Rc<Venue>>, Error> {
        let worlds = self.ask(|web| web.lobby()).await?.worlds;
        let ids = worlds.iter().map(|world| &*world.id).collect::<Vec<_>>().join(", ");
        let world = worlds.iter().find(|it| rooms.world.as_ref().is_none_or(|id| *id == it.id));
        let world = world.ok_or_else(|| Error::Refused(format!("its only worlds are: {ids}")))?;
        let (root, sandbox) = (world.root, world.sandbox.as_ref().map(|it| it.level.clone()));
        let rune = self.ask(move |web| web.any_rune(root)).await?;
        let design = match &rooms.design {
            Some(file) => Some(self.import(&world.id, file).await?),
            None => None,
        };
        let level = rooms.level.clone().or(sandbox);
        let order = NewRoom { world: world.id.clone(), level, key: self.key.clone() };
        let order = serde_json::to_vec(&order).expect("it is plain data");

        let failure = RefCell::new(None);
        let one = async || {
            let order = order.clone();
            let RoomMade { room, token } = self.ask(move |it| it.post("api/rooms", &order)).await?;
            let pass = Pass { room, token };
            self.chores.borrow_mut().push(Chore::Delete(pass.clone()));
            self.set_going(&pass, design.clone(), rooms.speed).await?;
            Ok(Rc::new(Venue::new(pass, rune.clone())))
        };
        // Rooms that are being made when one fails are seen through, so that all can be deleted.
        let turns = (0..rooms.count).take_while(|_| failure.borrow().is_none());
        let made = stream::iter(turns).map(|_| one()).buffer_unordered(AT_ONCE);
        let made = made.filter_map(async |it| it.map_err(|it| failure.replace(Some(it))).ok());
        let venues = made.collect().await;
        failure.take().map_or(Ok(venues), Err)
    }

    async fn import(&self, world: &WorldId, file: &TextFile) -> Result<Design, Error> {
        let path = format!("api/designs/import/{world}");
        let text = file.text.clone();
        match self.ask(move |web| web.post(&path, text.as_bytes())).await? {
            Imported::Design(design) => Ok(design),
            Imported::Problem(mut problem) => {
                problem.file = file.path.to_string();
                Err(Error::Refused(format!("the design can't be read:\n{}", problem.report(false))))
            }
        }
    }

    fn hello(&self, pass: &Pass) -> Hello {
        pass.hello(self.key.clone(), NAME)
    }

    async fn set_going(
        &self,
        pass: &Pass,
        design: Option<Design>,
        speed: u32,
    ) -> Result<(), Error> {
        let mut visit = self.dialer.join(self.hello(pass)).await?;
        let mut shown = snapshot(&mut visit).await?;
        if design.is_some() {
            let (level, id) = (shown.level, "load".parse().expect("it is an id"));
            let tab =
                NewDesign { level, design: id, name: NAME.into(), copy: None, content: design };
            visit.send(&ClientMessage::NewDesign(tab)).await?;
            shown = snapshot(&mut visit).await?;
        }
        if speed == 0 {
            visit.send(&ClientMessage::Pause).await?;
        } else {
            visit.send(&ClientMessage::Speed { speed }).await?;
            visit.send(&ClientMessage::Repeat { on: true }).await?;
        }
        let is_set = |run: &RunStatus| if speed == 0 { !run.playing } else { run.repeating };
        if !is_set(&shown.run) {
            let set = |message| matches!(message, ServerMessage::Run(run) if is_set(&run));
            until(&mut visit, |message| set(message).then_some(())).await?;
        }
        visit.close().await;
        Ok(())
    }

    pub async fn tidy_up(&self) {
        let chores = self.chores.borrow().clone().into_iter().enumerate();
        let one = async |(number, chore)| {
            let outcome = match chore {
                Chore::Delete(pass) => self.delete(&pass).await,
                Chore::Sweep(venue, editors) => self.sweep(&venue, editors).await,
            };
            self.outcomes.borrow_mut().insert(number, outcome);
        };
        stream::iter(chores).for_each_concurrent(AT_ONCE, one).await;
    }

    /// A sentence for each thing that it has not tidied up.
    pub fn leftovers(&self) -> impl Iterator<Item = String> {
        let mut outcomes = self.outcomes.take();
        self.chores.take().into_iter().enumerate().filter_map(move |(number, chore)| {
            let cause = match outcomes.remove(&number) {
                Some(outcome) => outcome.err()?.to_string(),
                None => "tidying up was interrupted".into(),
            };
            Some(match chore {
                Chore::Delete(pass) => format!("room {} is left on the server: {cause}", pass.room),
                Chore::Sweep(..) => format!("the bots' runes are left in the room: {cause}"),
            })
        })
    }

    async fn delete(&self, pass: &Pass) -> Result<(), Error> {
        let mut visit = self.dialer.join(self.hello(pass)).await?;
        visit.send(&ClientMessage::DeleteRoom).await?;
        match until(&mut visit, |_| None).await {
            Err(Error::Closed { code, .. }) if code == CloseCode::Deleted as u16 => Ok(()),
            other => other,
        }
    }

    async fn sweep(&self, venue: &Venue, editors: usize) -> Result<(), Error> {
        let mut visit = self.dialer.join(self.hello(&venue.pass)).await?;
        let Snapshot { level, design_id: design, .. } = snapshot(&mut visit).await?;
        let ops = (0..editors).map(|it| Op::RemoveRune { id: rune_of(venue.tag, it) }).collect();
        let stream = format!("load-{:08x}", venue.tag).parse().expect("it is an id");
        let edit = Edit { id: EditId { stream, seq: 1 }, level, design, ops };
        visit.send(&ClientMessage::Edit(edit.clone())).await?;
        let has_it = |it| matches!(it, ServerMessage::Edits { edits, .. } if edits.contains(&edit));
        until(&mut visit, |message| has_it(message).then_some(())).await?;
        visit.close().await;
        Ok(())
    }
}

async fn snapshot(visit: &mut Connection) -> Result<Snapshot, Error> {
    until(visit, |message| match message {
        ServerMessage::Snapshot(snapshot) => Some(*snapshot),
        _ => None,
    })
    .await
}

async fn until<T>(
    visit: &mut Connection,
    wanted: impl Fn(ServerMessage) -> Option<T>,
) -> Result<T, Error> {
    let waiting = async {
        loop {
            match understand(&visit.receive().await?)? {
                Some(
                    ServerMessage::Refused { reason } | ServerMessage::Rejected { reason, .. },
                ) => {
                    return Err(Error::Refused(reason));
                }
                message => {
                    if let Some(found) = message.and_then(&wanted) {
                        return Ok(found);
                    }
                }
            }
        }
    };
    let late = || Error::Lost("the server did not answer in time".into());
    timeout(PATIENCE, waiting).await.unwrap_or_else(|_| Err(late()))
}
