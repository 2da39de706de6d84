//! Room on a session or a tab for state that a higher crate owns, such as the shell's directory.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Slots(RefCell<Vec<Rc<dyn Any>>>);

impl Slots {
    /// The one value of this type, made on first use.
    pub fn get<T: Default + 'static>(&self) -> Rc<RefCell<T>> {
        let mut slots = self.0.borrow_mut();
        slots.iter().find_map(|slot| slot.clone().downcast().ok()).unwrap_or_else(|| {
            let made = Rc::<RefCell<T>>::default();
            slots.push(made.clone());
            made
        })
    }
}
