"""A grain and its partner on the z axis, which the cases of single contacts press together or throw at each other."""
from dataclasses import dataclass

import particles_dem as dem

from validation.runner import RunFailed, Runner

IMMOVABLE_DENSITY = 1e12  # so that a grain keeps the velocity that it is given
DRIVEN_DT, IMPACT_DT = 1e-7, 2e-7
FIRST_GAP = 1e-8
STEPS_BETWEEN_LOOKS, LONGEST_IMPACT = 200, 0.1
HALVINGS = 12


@dataclass(frozen=True)
class Pair:
    runner: Runner
    model: str
    material: dict[str, float]
    radius: float
    partner_radius: float | None  # None for a plane

    def start(self, gap: float, velocity: float, dt: float, **changes: float) -> dem.Simulation:
        grains = [{"radius": self.radius, "positions": [[0, 0, self.radius + gap]], "velocity": [0, 0, velocity]}]
        walls = []
        if self.partner_radius is None:
            walls.append({"plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}})
        else:
            grains.append({"radius": self.partner_radius, "positions": [[0, 0, -self.partner_radius]]})
        return self.runner.lab({"contact.model": self.model, "materials.grain": self.material | changes, "dt": dt,
                                "particles": grains, "walls": walls})

    def rebound(self, speed: float) -> float:
        """The speed at which they part, or 0 if they turn back."""
        has_bounced = False
        with self.start(FIRST_GAP, -speed, IMPACT_DT) as sim:
            while sim.time < LONGEST_IMPACT:
                sim.advance(steps=STEPS_BETWEEN_LOOKS)
                own, *other = sim["velocity"][:, 2]
                parting = float(own - sum(other))
                if len(sim.contacts()["force"]) == 0:
                    return parting
                if has_bounced and parting <= 0:
                    return 0
                has_bounced = parting > 0
        raise RunFailed(f"an impact at {speed:g} m/s has not ended")

    def sticking_speed(self, fastest: float) -> float:
        """Below which they do not part, by bisection."""
        sticks, parts = 0.0, fastest
        for _ in range(HALVINGS):
            middle = (sticks + parts) / 2
            sticks, parts = (sticks, middle) if self.rebound(middle) > 0 else (middle, parts)
        return (sticks + parts) / 2
