//! A release of LLVM, as a setting spells it.

use schemars::JsonSchema;
use serde::Deserialize;
use syntax::Release;

/// A release such as `19` or `"19.1.7"`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written", inline)]
pub(crate) struct ReleaseSetting(pub Release);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a release of LLVM, such as 19")]
#[schemars(inline)]
enum Written {
    Number(u32),
    Text(String),
}

impl TryFrom<Written> for ReleaseSetting {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Number(number) => number.to_string().parse().map(Self),
            Written::Text(text) => text.parse().map(Self),
        }
    }
}
