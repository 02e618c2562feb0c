#ifndef TESTS_REGRESSION_SUBJECTS_H
#define TESTS_REGRESSION_SUBJECTS_H

int test_snapshots(void);
int test_format(void);
int test_findings(void);
int test_forgeries(void);
int test_pose_files(void);
int renew_snapshots(void);

#endif
