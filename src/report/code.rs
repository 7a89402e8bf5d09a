//! The stable codes of results. `docs/reference/codes.md` explains each.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

macro_rules! codes {
    ($($number:literal $name:ident $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
        #[display("RG{:03}", *self as u8)]
        pub enum Code { $($name = $number,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Self::$name,)*];

            pub fn severity(self) -> Severity {
                match self { $(Self::$name => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    1 InvalidInput Error,
    2 UnknownField Error,
    3 InvalidConfig Error,
    4 NothingToGenerate Error,
    5 FileRefused Error,
    6 InvalidWorkload Error,
    7 DuplicateWorkload Error,
    8 NameTaken Error,
    9 ManagedElsewhere Error,
    10 NamespaceUnknown Error,
    11 NamespaceConflict Error,
    12 CannotEdit Error,
    13 NoEffect Warning,
    14 EmptyOutput Error,
    15 InvalidProfiles Error,
    16 Unprotected Warning,
    17 AmbiguousMerge Warning,
    18 TooMany Error,

    20 SpansNamespaces Error,
    21 AnyNamespaceAllowed Warning,
    22 InvalidPrincipal Error,
    23 GatewayGranted Error,
    24 ProfileDecides Info,
    26 InvalidAccount Error,
    27 OperatorShutOut Warning,

    30 PortClash Error,
    31 InvalidPort Error,
    32 LiteralNamespace Warning,


    35 FewWorkerPorts Warning,
    37 SidecarUnseen Warning,
    38 SubmitterAtRisk Warning,
    39 ClusterElsewhere Warning,
    40 KubeRayVersion Warning,
    41 AccountReplaced Warning,
    42 NotAProfile Warning,
    43 InitLacksToken Warning,
    44 ListenerRefused Error,
    45 ChainUnused Warning,
    46 SentElsewhere Warning,


    50 PlaceholderHost Warning,
    51 InvalidHost Error,
    52 InvalidPath Error,
    53 Unsupported Error,
    54 DuplicateRoute Error,
    55 ShadowedRoute Error,
    56 MissingPort Error,
    57 TlsGap Error,
    58 CatchAll Error,
    59 NoLogin Error,
    60 LoginIneffective Error,
    61 SharedController Error,
    62 SourceUnknown Error,
    63 RouteWithoutSidecar Error,
    64 ExposedAroundLogin Warning,
    65 OperatorIngress Warning,
    66 NoBackendPolicy Warning,
    67 RouteAtRisk Warning,
    68 RunsShareRoute Warning,
    69 RouteNotAccepted Error,

    70 OpenToPlaintext Error,
    71 OpenToProfiles Error,
    72 OpenToUsers Error,
    73 OpenOnCondition Warning,
    74 NamedGrant Warning,
    75 MetricsOpen Warning,
    76 KubeflowPaths Info,
    77 KubeflowPathsOnServe Warning,
    78 SplitRule Error,
    79 LiteralStar Error,
    80 InvalidPolicy Error,
    81 NoSelector Warning,
    82 SelectsNothing Warning,
    83 HardCodedNamespace Warning,
    84 PortsWithoutMtls Error,
    85 PodsShutOut Error,
    86 NodeAddressBroken Error,
    87 SingleStackAddress Warning,
    88 LoginUnseen Warning,
    89 MissingService Error,
    90 ServiceUnseen Warning,
    91 OwnerShutOut Warning,
    92 StaleOutput Error,
    93 Renamed Warning,
    94 NoWorkload Warning,
    95 OtherPlatform Warning,

    100 OperatorNeedsStep Info,
    101 CallerNeedsSidecar Info,
    102 PlaintextCalls Warning,
    103 ClassicSidecar Warning,

    105 TokenNotShared Error,
    106 TokenBehindKubeflow Warning,
    107 ServePortMoved Warning,
    108 SharedService Warning,
    109 TokenUndecided Error,
    110 RayVersionUnknown Warning,

    116 InjectionDisabled Error,
    117 AcceptedByConfig Info,
    118 ProtectionLost Warning,
    119 SelectorMatchesNothing Warning,
    120 PortUnknown Warning,
    121 UnreadObject Warning,
    122 DuplicatePolicy Warning,
    123 LocalConfig Warning,
    124 CopiedEdit Warning,
    125 InstallationConflict Warning,
    126 NamespaceParted Warning,

    130 DashboardReadable Warning,
    131 TooComplex Error,

    140 StrayConfig Error,
    141 ConfigOverridden Warning,
    142 InvalidIgnore Warning,
    143 RenamedAfterGenerator Error,

    150 PortUnguarded Error,
    151 NodesCaptured Error,
    152 CallsWithoutIdentity Warning,

    154 WholeNamespace Warning,
    155 EgressBlocked Warning,
    156 DashboardUrl Info,
    157 NoNetworkPolicy Warning,
    158 ScraperShutOut Warning,
    159 SourceAssumed Info,
    160 ControllerSetting Info,
    161 CallerShutOut Warning,


    165 InvalidGrant Error,
    166 UsersWithoutGateway Error,
    167 GrantUnrouted Warning,
    168 RoleExceeded Warning,
    169 RuntimeUnsupported Error,

    170 ModeConflict Error,
    171 OwnerUnknown Warning,
    172 ChangedByZtunnel Warning,
    173 IgnoredByZtunnel Error,
    174 WaypointBypassed Error,
    175 SidecarInAmbient Warning,

    180 NotReadable Error,
    181 OutdatedPods Warning,
    182 OlderHeadService Warning,
    183 PolicyMissing Error,
    184 ObjectMissing Error,
}

/// `CHANGELOG.md` names the successor of each.
const RETIRED: [&str; 9] = ["RG025", "RG028", "RG033", "RG034", "RG036", "RG104", "RG115", "RG153", "RG176"];

impl Code {
    /// Whether the audit gave up, or found nothing to look at.
    pub fn says_nothing_was_judged(self) -> bool {
        matches!(self, Self::NoWorkload | Self::TooComplex | Self::StrayConfig)
    }

    /// The code that `text` spells, if a user may silence it. What cannot be read cannot be vouched for.
    /// Nothing for a code that raygate no longer raises, which stored lists of accepted findings may still hold.
    pub fn ignorable(text: &str) -> anyhow::Result<Option<Self>> {
        if RETIRED.iter().any(|code| code.eq_ignore_ascii_case(text.trim())) {
            return Ok(None);
        }
        let code = text.parse().ok().filter(|code| *code >= Self::Unprotected);
        anyhow::ensure!(code.is_some(), "{text:?} is not a finding that can be ignored. Write a code such as RG074");
        Ok(code)
    }
}

impl FromStr for Code {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let code = Self::ALL.iter().find(|code| code.to_string().eq_ignore_ascii_case(text.trim()));
        code.copied().ok_or_else(|| anyhow::anyhow!("there is no such code. `raygate why` lists them all"))
    }
}
