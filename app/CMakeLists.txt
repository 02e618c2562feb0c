find_package(glfw3 3.3 REQUIRED)

add_executable(particles
  main.c app.c options.c pictures.c progress.c
  bench.c bench_render.c compare.c export.c info.c run.c scenes.c view.c
  viewer/actions.c viewer/input.c viewer/layout.c viewer/loop.c viewer/pace.c viewer/panel.cpp viewer/turn.c
  viewer/worker.c viewer/world.c)
target_link_libraries(particles PRIVATE render glfw Threads::Threads)
install(TARGETS particles)
