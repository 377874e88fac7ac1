<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="<< quiz >>" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title><< title >></title>
<quiz_type>assignment</quiz_type>
<points_possible><< pools | map(attribute="items.0.marks") | sum | with_point >></points_possible>
<shuffle_answers>false</shuffle_answers>
<allowed_attempts>1</allowed_attempts>
<scoring_policy>keep_highest</scoring_policy>
<# Results carry the solutions, so they stay hidden until the instructor shows them. #>
<hide_results>always</hide_results>
<show_correct_answers>false</show_correct_answers>
<available>false</available>
</quiz>
