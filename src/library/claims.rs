//! A model's claims, recomputed and perhaps certified.

use std::ops::ControlFlow;

use super::certifier::Certifier;
use super::model::owned;
use super::{Certification, Model, Proving};
use crate::answer::{self, ClaimReport, Options};
use crate::error::Result;
use crate::model::{self, Param, Params};

/// A claim, recomputed. Its values are written as a model would write them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Claim {
    /// Such as `queens.total`.
    pub id: String,
    /// From 1.
    pub line: usize,
    /// What was computed.
    pub value: String,
    /// What the model claims.
    pub expected: String,
    /// A wrong figure that the source gave.
    pub printed: Option<String>,
    /// Whether the value is the expected one, and not the printed one.
    pub holds: bool,
    /// From [`Model::certify`], for a claim that holds.
    pub certification: Option<Certification>,
}

type ClaimListener<'a> = &'a mut dyn FnMut(ClaimReport, Option<Certification>) -> Result<ControlFlow<()>>;

impl Model {
    /// Recomputes the claims whose ID starts with `prefix`, in the order written.
    pub fn check(&self, prefix: &str, params: &[(&str, Param)], options: &Options) -> Result<Vec<Claim>> {
        self.claims(prefix, params, None, options)
    }

    /// The same, and makes and verifies certificates for each claim that can have them.
    pub fn certify(
        &self,
        prefix: &str,
        params: &[(&str, Param)],
        proving: Proving,
        options: &Options,
    ) -> Result<Vec<Claim>> {
        self.claims(prefix, params, Some(proving), options)
    }

    fn claims(
        &self,
        prefix: &str,
        params: &[(&str, Param)],
        proving: Option<Proving>,
        options: &Options,
    ) -> Result<Vec<Claim>> {
        let (mut claims, select) = (Vec::new(), |claim: &model::Claim| claim.id.starts_with(prefix));
        let models = std::slice::from_ref(self);
        Model::check_each(
            models,
            &select,
            &owned(params),
            proving,
            options,
            &mut |report, certification| {
                let checked = report.checked?;
                claims.push(Claim {
                    id: report.claim.id,
                    line: report.claim.line,
                    value: checked.value.to_string(),
                    expected: checked.expected.to_string(),
                    printed: checked.printed.as_ref().map(ToString::to_string),
                    holds: checked.holds,
                    certification,
                });
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(claims)
    }

    /// Reports on each selected claim as soon as it is known, even if it is in error.
    pub(crate) fn check_each(
        models: &[Model],
        select: &dyn Fn(&model::Claim) -> bool,
        params: &Params,
        proving: Option<Proving>,
        options: &Options,
        listen: ClaimListener,
    ) -> Result<()> {
        let options = &Options { bound: None, ..options.clone() };
        options.warn_of_outsider();
        let mut certifier = proving.map(|proving| Certifier::new(proving, options)).transpose()?;
        let models: Vec<_> = models.iter().map(|model| model.0.clone()).collect();
        let mut heard = Ok(());
        answer::check(&models, select, params, options, &mut |mut report| {
            let holds = report.checked.as_ref().is_ok_and(|checked| checked.holds);
            let certifier = certifier.as_mut().filter(|_| holds);
            let certified = certifier.map(|certifier| certifier.certify(report.model, &report.claim, params));
            let certification =
                certified.and_then(|outcome| outcome.map_err(|error| report.checked = Err(error)).ok());
            listen(report, certification).unwrap_or_else(|error| {
                heard = Err(error);
                ControlFlow::Break(())
            })
        })?;
        heard
    }
}
