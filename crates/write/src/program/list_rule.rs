//! The function `loses`, which applies a rule that is made of folds to one list.

use super::body::{Body, Prelude};
use super::callee::{Callee, Gives, Passed, Signature, used_names};
use super::folds::{ListScope, entries};
use super::tree::{Function, Type};
use lastmove_check::{FoldRule, Side};
use lastmove_rules::lists::ListGame;

/// A function for each of these sides. A call for another side goes to the first.
pub fn functions(
    prelude: &Prelude,
    game: &ListGame,
    rule: &FoldRule,
    sides: &[Side],
) -> (Vec<Function>, Callee) {
    let mut functions = Vec::new();
    let mut callee = Callee {
        functions: Vec::new(),
        gives: Gives::Truth,
    };
    for &side in sides {
        let mut body = Body::new(prelude);
        let (list, whole) = entries(prelude.ranges[game.heap()].clone());
        let scope = ListScope::new(game.heap(), whole, false);
        if let Some(within) = &rule.within {
            scope.require(&mut body, within);
        }
        let loses = scope.test(&mut body, &rule.loses[side as usize]);
        body.give(loses);
        let body = body.finish();
        let (mut parameters, mut passed) = used_names(prelude, &game.setup, &body);
        passed.insert(0, Passed::Fixed(list.passed()));
        parameters.insert(0, list);
        let (name, remark) = match game.setup.partizan {
            true => (
                format!("{side}_loses").to_lowercase(),
                format!("Whether {side}, moving first, loses."),
            ),
            false => ("loses".into(), "Whether the player to move loses.".into()),
        };
        callee.functions.push(Signature {
            name: name.clone(),
            passed,
        });
        functions.push(Function {
            remark,
            name,
            parameters,
            result: Type::Truth,
            body,
        });
    }
    (functions, callee)
}
