<!-- PatFT and AppFT, USPTO's retired search: one document. Tags are left open, so all is found by label. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:set="http://exslt.org/sets"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re set">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:key name="heading" match="center" use="normalize-space()"/>
  <xsl:key name="field" match="td" use="normalize-space(translate(preceding-sibling::*[1], '&#160;', ' '))"/>

  <xsl:template match="/html[starts-with(normalize-space(head/title), 'United States Patent')]">
    <xsl:variable name="number"
        select="key('field', 'United States Patent') | key('field', 'United States Patent Application')"/>
    <xsl:variable name="description" select="key('heading', 'Description')[.//i]"/>
    <page>
      <patent>
        <number><xsl:value-of select="concat(p:clean($number), p:clean(key('field', 'Kind Code')))"/></number>
        <title><xsl:value-of select=".//font[@size = '+1'][normalize-space()]"/></title>
        <abstract><xsl:value-of select="key('heading', 'Abstract')/following-sibling::p[1]"/></abstract>
        <claims><xsl:value-of select="p:section(key('heading', 'Claims')[.//i], $description)"/></claims>
        <!-- A design has one claim, on the front page. -->
        <claim>
          <xsl:value-of select="substring-after(key('heading', 'Claims')[not(.//i)]
              /following::text()[normalize-space()], 'CLAIM')"/>
        </claim>
        <xsl:if test="$descriptions">
          <description><xsl:value-of select="p:section($description[last()])"/></description>
        </xsl:if>

        <published>
          <!-- A star before the date marks a shortened term. -->
          <xsl:value-of select="translate(($number[1]/../following-sibling::tr/td[2] | key('field', 'Issue Date:'))
                                [re:test(., '[0-9],\s+[0-9]{4}')], '*', '')"/>
        </published>
        <filed><xsl:value-of select="key('field', 'Filed:')"/></filed>
        <application><xsl:value-of select="p:us-application(key('field', 'Appl. No.:'))"/></application>
        <xsl:apply-templates select="key('field', 'Family ID:')[1]" mode="family"/>

        <xsl:for-each select="key('field', 'Filed:') | key('field', 'PCT Filed:')">
          <priority><xsl:value-of select="."/></priority>
        </xsl:for-each>
        <priority-application>
          <xsl:value-of select="key('field', 'PCT NO:') | key('field', 'PCT No.:')"/>
        </priority-application>
        <xsl:for-each select="p:rows('Related U.S. Patent Documents')">
          <!-- A reissue's row has one cell more, in front. -->
          <xsl:variable name="filed" select="td[re:test(., '[0-9],? +[0-9]{4}')][1]"/>
          <priority-application>
            <xsl:value-of select="p:us-parent($filed/preceding-sibling::td[1], re:match(string($filed), '[0-9]{4}'),
                                  starts-with(p:clean($number), 'D'))"/>
          </priority-application>
          <priority><xsl:value-of select="$filed"/></priority>
        </xsl:for-each>
        <xsl:for-each select="p:rows('Foreign Application Priority Data') | p:rows('Foreign Application Data')">
          <!-- PatFT has "Feb 27, 2004 [JP]" in one cell, AppFT in two. -->
          <xsl:variable name="cells" select="td[p:clean(.)]"/>
          <xsl:variable name="office" select="concat(substring-after($cells[1], '['), $cells[2][$cells[3]])"/>
          <priority-application><xsl:value-of select="p:number($office, $cells[last()])"/></priority-application>
          <priority><xsl:value-of select="substring-before(concat($cells[1], '['), '[')"/></priority>
        </xsl:for-each>

        <xsl:variable name="assignees" select="p:names(key('field', 'Assignee:'))"/>
        <xsl:for-each select="$assignees"><assignee><xsl:value-of select="p:person(.)"/></assignee></xsl:for-each>
        <!-- Only a person's name has a semicolon, and a person who applies is the inventor. -->
        <xsl:for-each select="key('field', 'Applicant:')[not($assignees)]//tr/td[1]//text()[not(contains(., ';'))]">
          <assignee><xsl:value-of select="."/></assignee>
        </xsl:for-each>
        <xsl:for-each select="key('field', 'Inventors:')/b[contains(., ';')]">
          <inventor><xsl:value-of select="p:person(re:replace(., '^[,\s]+', '', ''))"/></inventor>
        </xsl:for-each>

        <xsl:for-each select="p:codes(key('field', 'Current CPC Class:'))">
          <cpc><xsl:value-of select="."/></cpc>
        </xsl:for-each>
        <xsl:for-each select="p:codes(key('field', 'Current International Class:')
            | key('field', 'International Class:'))">
          <ipc><xsl:value-of select="."/></ipc>
        </xsl:for-each>

        <xsl:for-each select="p:rows('U.S. Patent Documents')">
          <cited><xsl:value-of select="td[1]"/></cited>
        </xsl:for-each>
        <xsl:for-each select="p:rows('Foreign Patent Documents')">
          <cited><xsl:value-of select="p:number(td[last()], td[2])"/></cited>
        </xsl:for-each>
      </patent>
    </page>
  </xsl:template>

  <!-- The sections after the front page are bare text, from a centred heading to the next one or to a row of stars. -->
  <func:function name="p:section">
    <xsl:param name="heading"/>
    <xsl:param name="next" select="/.."/>
    <xsl:variable name="rest" select="$heading[1]/ancestor-or-self::*/following-sibling::node()"/>
    <xsl:variable name="text" select="p:lines(set:leading($rest, set:intersection($next, $rest)))"/>
    <func:result select="substring-before(concat($text, '* * * * *'), '* * * * *')"/>
  </func:function>

  <!-- This ends the claims where a tag left open holds both their last lines and the next heading. -->
  <xsl:template mode="lines" match="center[.//i and normalize-space() = 'Description']">* * * * *</xsl:template>

  <func:function name="p:rows">
    <xsl:param name="heading"/>
    <func:result select="key('heading', $heading)/following::table[1]//tr[not(th)][td[2]]"/>
  </func:function>

  <!-- Bold too are a country, which is inside brackets, and AppFT's town and state, each after a single <br>. -->
  <func:function name="p:names">
    <xsl:param name="cell"/>
    <func:result select="$cell/b[not(preceding-sibling::b) or preceding-sibling::*[1][self::br]
        and (contains(following-sibling::text()[1], '(') or preceding-sibling::*[2][self::br])]"/>
  </func:function>
</xsl:stylesheet>
