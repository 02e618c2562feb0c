add_executable(particles
  main.c app.c options.c pictures.c progress.c
  bench.c bench_render.c compare.c export.c info.c run.c scenes.c)
target_link_libraries(particles PRIVATE render)
install(TARGETS particles)
