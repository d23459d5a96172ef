//! Most sites are like many others, so code shares them.

use std::sync::Arc;

use hashbrown::HashSet;

use super::instruction::Site;

/// These bound what is kept after its code has gone.
const MOST_SITES: usize = 1024;
const MOST_LIVE: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Sites(Arc<HashSet<Arc<Site>>>);

impl Sites {
    /// Replaces a site by an equal one that is in use, or else remembers it.
    pub(super) fn share(&mut self, site: &mut Arc<Site>) {
        if let Some(known) = self.0.get(site) {
            *site = Arc::clone(known);
        } else if site.slots.len() + site.registers.len() <= MOST_LIVE {
            // A fork starts afresh, which is quicker than copying.
            if self.0.len() == MOST_SITES || Arc::strong_count(&self.0) > 1 {
                *self = Sites::default();
            }
            Arc::make_mut(&mut self.0).insert(Arc::clone(site));
        }
    }
}
