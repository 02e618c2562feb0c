"""The rows of docs/converting.md: a law in another code's words, and in ours."""
import math
from dataclasses import replace
from typing import Callable

from validation.contacts import Keys, Law, Trial

YOUNG, POISSON, RESTITUTION, FRICTION, ROLLING_FRICTION = 1e9, 0.3, 0.7, 0.4, 0.1
SPEED = 1.0  # of approach
MODULUS = YOUNG / (2 * (1 - POISSON ** 2))  # E*
HERTZ: Keys = {"young": YOUNG, "poisson": POISSON, "restitution": RESTITUTION, "friction": FRICTION}
DAMPED: Keys = {**HERTZ, "tangential_damping": math.sqrt(2 * (1 - POISSON) / (2 - POISSON))}
KN, KT, GAMMA_N, GAMMA_T = 2e5, 6e4, 8000, 2000  # for the linear laws
LINEAR: Keys = {"stiffness": KN, "tangential_stiffness": KT, "damping_rate": GAMMA_N,
                "tangential_damping_rate": GAMMA_T, "friction": FRICTION}
HERTZ_KN, HERTZ_GAMMA = 7e8, 6e7
SURFACE_ENERGY, COHESION_DENSITY = 30, 1e7

Conversion = Callable[[Trial], Law]


def contact_for(grain: Keys) -> Keys:
    return {"model": "linear" if "stiffness" in grain else "hertz"}


def from_hertz_stiffness(trial: Trial, ratio: float) -> Keys:
    """For Kt = ratio × Kn, and a dashpot of γn m* √(R* δ)."""
    poisson = (3 - 2 * ratio) / (3 - ratio) if ratio > 1 else 0.5
    decay = 1.153 * HERTZ_GAMMA * math.pow(trial.mass / HERTZ_KN, 0.6) * math.pow(trial.radius * SPEED, 0.2)
    return {"young": 1.5 * HERTZ_KN * (1 - poisson ** 2), "poisson": poisson, "restitution": math.exp(-decay),
            "friction": FRICTION}


def lammps(style: list[str], wall: str, grain: Keys) -> Law:
    return Law(["comm_modify vel yes", *style], f"{wall} zplane 0 NULL", contact_for(grain), grain, {})


def gran(style: str, coefficients: str, grain: Keys) -> Law:
    return lammps([f"pair_style gran/{style} {coefficients}", "pair_coeff * *"], f"{style} {coefficients}", grain)


def granular(law: str, grain: Keys) -> Law:
    return lammps(["pair_style granular", f"pair_coeff * * {law}"], f"granular {law}", grain)


def material(tangential: str = "mindlin_rescale/force", dashpot: float = 0, damping: str = "coeff_restitution",
             more: str = "", **keys: object) -> Law:
    return granular(f"hertz/material {YOUNG} {RESTITUTION} {POISSON} tangential {tangential} NULL {dashpot} {FRICTION} "
                    f"damping {damping} {more}", {**HERTZ, "tangential_damping": dashpot, **keys})


def hertz_history(trial: Trial, ratio: float) -> Law:
    return gran("hertz/history", f"{HERTZ_KN} {ratio * HERTZ_KN} {HERTZ_GAMMA} 0 {FRICTION} 0",
                from_hertz_stiffness(trial, ratio))


LAMMPS: dict[str, Conversion] = {
    "`hertz/material`, `mindlin_rescale/force`, `coeff_restitution`": lambda _: material(),
    "with `limit_damping`": lambda _: replace(material(more="limit_damping"), contact={"clamp": True}),
    "with `mindlin`": lambda _: material("mindlin"),
    "with x_γt = 1": lambda _: material(dashpot=1),
    "with `tsuji`": lambda _: material(damping="tsuji"),
    "with `rolling sds`": lambda _: material(
        more=f"rolling sds 2e4 0.1 {ROLLING_FRICTION}", rolling_friction=ROLLING_FRICTION, rolling_stiffness=2e4,
        rolling_damping=0.1, twisting_friction=0),
    "with `twisting marshall`": lambda _: material(more="twisting marshall", twisting_friction=FRICTION),
    "`hertz`, `mindlin_rescale/force`, `viscoelastic`": lambda trial: granular(
        f"hertz {HERTZ_KN} {HERTZ_GAMMA} tangential mindlin_rescale/force {1.2 * HERTZ_KN} 0 {FRICTION}",
        from_hertz_stiffness(trial, 1.2)),
    "`jkr`, undamped": lambda _: granular(
        f"jkr {YOUNG} 0 {POISSON} {SURFACE_ENERGY} tangential mindlin_rescale/force NULL 0 {FRICTION}",
        {**HERTZ, "restitution": 1, "surface_energy": SURFACE_ENERGY}),
    "`hooke`, `linear_history`, `mass_velocity`": lambda _: granular(
        f"hooke {KN} {GAMMA_N} tangential linear_history {KT} {GAMMA_T / GAMMA_N} {FRICTION} damping mass_velocity",
        LINEAR),
    "`gran/hooke/history`": lambda _: gran("hooke/history", f"{KN} {KT} {GAMMA_N} {GAMMA_T} {FRICTION} 1", LINEAR),
    "`gran/hertz/history`, Kt = 1.2 Kn": lambda trial: hertz_history(trial, 1.2),
    "`gran/hertz/history`, Kt = 2/7 Kn": lambda trial: hertz_history(trial, 2 / 7),
}


def liggghts(model: str, grain: Keys, more: str = "", options: str = "", wall_young: float = YOUNG,
             **of_pairs: float) -> Law:
    """The wall is of atom type 2."""
    of_pairs = {"coefficientRestitution": RESTITUTION, "coefficientFriction": FRICTION, **of_pairs}
    properties = [f"youngsModulus peratomtype {YOUNG} {wall_young}", f"poissonsRatio peratomtype {POISSON} {POISSON}",
                  f"characteristicVelocity scalar {SPEED}",
                  *(f"{name} peratomtypepair 2" + f" {value}" * 4 for name, value in of_pairs.items())]
    style = f"model {model} tangential history {more}"
    return Law(["communicate single vel yes", "hard_particles yes",
                *(f"fix property{k} all property/global {text}" for k, text in enumerate(properties)),
                f"pair_style gran {style} {options}", "pair_coeff * *"],
               f"{style} primitive type 2 zplane 0 {options}",
               contact_for(grain), grain, {} if wall_young == YOUNG else {"young": wall_young})


def hooke(trial: Trial) -> Law:
    hertz = 16 / 15 * math.sqrt(trial.radius) * MODULUS
    stiffness = hertz * (trial.mass * SPEED ** 2 / hertz) ** 0.2
    beta = -math.log(RESTITUTION) / math.hypot(math.pi, math.log(RESTITUTION))
    return liggghts("hooke", {"stiffness": stiffness, "tangential_stiffness": stiffness, "restitution": RESTITUTION,
                              "tangential_damping_rate": 2 * beta * math.sqrt(stiffness / trial.mass),
                              "friction": FRICTION})


def sjkr(trial: Trial, name: str, factor: int) -> Law:
    energy = factor * 2 / 9 * math.pi ** 2 * COHESION_DENSITY ** 3 * trial.radius / MODULUS ** 2
    restitution = RESTITUTION if trial.damped else 1
    return liggghts("hertz", {**DAMPED, "restitution": restitution, "surface_energy": energy}, f"cohesion {name}",
                    coefficientRestitution=restitution, cohesionEnergyDensity=COHESION_DENSITY)


def rolling(name: str, damping: float = 0, **keys: object) -> Law:
    return liggghts("hertz", {**DAMPED, "rolling_friction": ROLLING_FRICTION, "twisting_friction": 0, **keys},
                    f"rolling_friction {name}", coefficientRollingFriction=ROLLING_FRICTION,
                    coefficientRollingViscousDamping=damping)


def epsd_stiffness(trial: Trial) -> float:
    """At half the peak overlap of an impact."""
    overlap = math.pow(15 / 16 * trial.mass * SPEED ** 2 / (MODULUS * math.sqrt(trial.radius)), 0.4) / 2
    return 3 * ROLLING_FRICTION ** 2 * MODULUS * math.sqrt(trial.radius * overlap)


LIGGGHTS: dict[str, Conversion] = {
    "`hertz`": lambda _: liggghts("hertz", DAMPED),
    "with `tangential_damping off`": lambda _: liggghts("hertz", HERTZ, options="tangential_damping off"),
    "with `limitForce on`": lambda _: replace(liggghts("hertz", DAMPED, options="limitForce on"),
                                              contact={"clamp": True}),
    "with a wall 10 times as stiff": lambda _: liggghts("hertz", DAMPED, wall_young=10 * YOUNG),
    "with `cdt`": lambda _: rolling("cdt"),
    "with `epsd`, η = 0": lambda trial: rolling("epsd", rolling_stiffness=epsd_stiffness(trial), rolling_damping=0),
    "with `epsd`, η = 0.3": lambda _: rolling("epsd", 0.3),
    "with `epsd2`": lambda _: rolling("epsd2", rolling_damping=0),
    "with `sjkr`": lambda trial: sjkr(trial, "sjkr", 1),
    "with `sjkr2`": lambda trial: sjkr(trial, "sjkr2", 1 if trial.on_wall else 8),
    "`hertz/stiffness`, kt = 1.2 kn": lambda trial: liggghts(
        "hertz/stiffness", from_hertz_stiffness(trial, 1.2), kn=HERTZ_KN, kt=1.2 * HERTZ_KN, gamman=HERTZ_GAMMA,
        gammat=0),
    "`hooke`": hooke,
    "`hooke/stiffness`": lambda _: liggghts("hooke/stiffness", LINEAR, kn=KN, kt=KT, gamman=GAMMA_N, gammat=GAMMA_T),
}
