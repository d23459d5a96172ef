//! Integers of any size and fractions, for a host with big numbers of its own.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::convert::{integer, mismatch};
use super::term::Node;
use super::{Error, Result, Term};
use crate::term::Number;

impl Term {
    /// An integer of any size, from decimal digits with an optional sign.
    ///
    /// # Errors
    ///
    /// [`Error::Convert`] for any other text.
    pub fn integer(digits: &str) -> Result<Term> {
        let value = digits.parse::<IBig>().ok().filter(|_| !digits.contains('_'));
        let value = value.ok_or_else(|| mismatch("decimal digits", &Term::string(digits)))?;
        Ok(Term::from_number(value.into()))
    }

    /// An integer of any size, from its two's complement with the lowest byte first.
    pub fn integer_from_bytes(bytes: &[u8]) -> Term {
        Term::from_number(IBig::from_le_bytes(bytes).into())
    }

    /// The same bytes for a [`View::BigInteger`](super::View::BigInteger), without the cost of its
    /// digits. `None` for any other term.
    #[inline]
    pub fn big_integer_bytes(&self) -> Option<Vec<u8>> {
        let Node::Exact(number) = &self.0 else { return None };
        if let Number::Big(value) = &**number { Some(value.to_le_bytes().into()) } else { None }
    }

    /// A fraction in its lowest terms, which may be an integer.
    ///
    /// ```
    /// use caprolog::Term;
    ///
    /// let huge = Term::integer("-100000000000000000000")?;
    /// assert_eq!(Term::rational(&huge, &Term::from(6))?.to_string(), "-50000000000000000000r3");
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Convert`] if a part is not an integer, or the denominator is zero.
    pub fn rational(numerator: &Term, denominator: &Term) -> Result<Term> {
        let whole =
            |it: &Term| it.number().and_then(integer).ok_or_else(|| mismatch("an integer", it));
        let (numerator, denominator) = (whole(numerator)?, whole(denominator)?);
        if denominator.is_zero() {
            return Err(Error::Convert("the denominator of a fraction cannot be zero".into()));
        }
        Ok(Term::from_number(RBig::from_parts_signed(numerator, denominator).into()))
    }
}
