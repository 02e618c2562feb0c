# Cold pellets warm up as they tumble in a drum with a hot wall.
# In stats.csv, bed_temperature rises towards the wall's, and drum_heat is the flow into the bed.
domain: {min: [-0.09, 0, -0.09], max: [0.09, 0.04, 0.09], periodic: [y]} # a slice of a long drum

materials:
  # Soft pellets touch over too wide a spot, and real_young corrects the flow of heat for that.
  # The heat capacity is a thousandth of alumina's, so that they warm in seconds and not in hours.
  alumina:
    {density: 3900, young: 5e6, poisson: 0.22, restitution: 0.4, friction: 0.6, rolling_friction: 0.1,
     real_young: 3.7e11, conductivity: 30, heat_capacity: 0.88}
  steel:
    {young: rigid, poisson: 0.3, restitution: 0.4, friction: 0.9, rolling_friction: 0.3, # rough
     real_young: 2e11, conductivity: 45}

walls:
  - name: drum
    material: steel
    temperature: 600 # K
    cylinder: {from: [0, -0.01, 0], to: [0, 0.05, 0], radius: 0.08}
    motion: {rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 20}}

particles:
  - name: pellets
    material: alumina
    temperature: 300
    count: 2800
    diameter: {uniform: [0.0045, 0.0055]}
    fill: {cylinder: {from: [0, 0, 0], to: [0, 0.04, 0], radius: 0.08}}

probes:
  - {name: bed}

view: {target: [0, 0.02, 0], distance: 0.38, azimuth: -78, elevation: 10, color: temperature, range: [300, 600]}
