//! Remembers, for all threads, what depends on a name alone.

use std::sync::{Arc, PoisonError, RwLock};

use prg_schema::facts::Name;
use rustc_hash::FxHashMap;

pub struct Memo<V>(RwLock<FxHashMap<Name, Arc<V>>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<V> Memo<V> {
    /// No lock is held while a value is made, so two threads may both make it.
    pub fn get_or_make(&self, name: &Name, make: impl FnOnce() -> V) -> Arc<V> {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(name)
            .cloned();
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
            values.insert(name.clone(), value.clone());
            value
        })
    }
}
